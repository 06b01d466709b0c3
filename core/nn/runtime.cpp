#include "core/nn/runtime.h"

#include "core/base/error.h"
#include "core/nn/region_fill.h"

namespace revisage::nn {

at::Device resolve(Device device) {
  if (device == Device::cpu) return at::kCPU;
  if (at::hasCUDA()) return at::kCUDA;
  if (device == Device::cuda) throw Error("CUDA was asked for, but this build or this computer has none");
  return at::kCPU;
}

TensorFile read_networks(const std::filesystem::path& path, FileKind kind) {
  TensorFile file = read_tensor_file(path, kind);
  if (file.number("version", 1, kind.version) > 1) return file;
  // Version 1 drew no regions. With zero weights they change nothing.
  for (const std::string part : {"weights/", "momentum/", "squares/"}) {
    if (!file.tensors.contains(part + "uv.head.bias")) continue;
    file.tensors[part + "window.regions.weight"] =
        to_stored(at::zeros({region_count, settings_in(file).width, 1, 1}));
    file.tensors[part + "window.regions.bias"] = to_stored(at::zeros({region_count}));
  }
  return file;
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
