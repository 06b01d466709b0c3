#include "core/nn/runtime.h"

#include "core/base/error.h"

namespace revisage::nn {

at::Device resolve(Device device) {
  if (device == Device::cpu) return at::kCPU;
  if (at::hasCUDA()) return at::kCUDA;
  if (device == Device::cuda) throw Error("CUDA was asked for, but this build or this computer has none");
  return at::kCPU;
}

NetworkSettings settings_in(const TensorFile& file) {
  return {.width = file.number("width", 1, 512)};
}

TensorFile stored_inpainter(const Weights& weights, const NetworkSettings& settings, ElementType type) {
  TensorFile file{.metadata = {{"width", std::to_string(settings.width)}}};
  weights.store(file, type, "weights/");
  return file;
}

}  // namespace revisage::nn
