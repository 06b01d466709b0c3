#include "core/nn/device_check.h"

#include <chrono>

#include "core/base/error.h"
#include "core/nn/networks.h"
#include "core/nn/runtime.h"
#include "core/nn_interface/pack.h"

namespace revisage::nn {
namespace {

constexpr int timed_rounds = 10;

class BothStages {
 public:
  BothStages(const TensorFile& file, std::span<const Example> examples, at::Device device)
      : weights_(Weights::from_file(file, device, "weights/")),
        settings_(settings_in(file)),
        uv_(UvInput::of(examples, device)),
        window_(WindowInput::of(examples, device)),
        places_(stacked(examples, window::uv_places, device)) {}

  Tensor run() {
    const Tensor face = back_projection(complete_uv(weights_, settings_, uv_).picture, places_);
    return refine_window(weights_, settings_, window_, face).picture.cpu();
  }

 private:
  Weights weights_;
  NetworkSettings settings_;
  UvInput uv_;
  WindowInput window_;
  Tensor places_;
};

}  // namespace

DeviceCheck check_device(const std::filesystem::path& weights, const std::filesystem::path& pack,
                         Device device, int batch_size) try {
  const c10::InferenceMode inference;
  PackReader reader(pack);
  std::vector<PackEntry> faces = reader.entries();
  std::erase_if(faces, [](const PackEntry& entry) { return !entry.has_face || !entry.has_references; });
  if (faces.empty()) throw Error(pack, "holds no example of a face with references");
  std::vector<Example> examples;
  examples.reserve(batch_size);
  for (int index = 0; index < batch_size; ++index)
    examples.push_back(reader.read(faces[index % faces.size()]));

  const TensorFile file = read_networks(weights, inpainter_file);
  BothStages stages(file, examples, resolve(device));
  const auto difference =
      (stages.run() - BothStages(file, examples, at::kCPU).run()).abs().max().item<double>();
  const auto start = std::chrono::steady_clock::now();
  for (int round = 0; round < timed_rounds; ++round) stages.run();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return {resolve(device).str(), difference, timed_rounds * batch_size / elapsed.count()};
} catch (const c10::OutOfMemoryError&) {
  if (batch_size == 1) throw Error("the device has too little memory for one frame");
  return check_device(weights, pack, device, batch_size / 2);
}

}  // namespace revisage::nn
