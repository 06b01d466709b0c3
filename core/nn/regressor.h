#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "core/base/task.h"
#include "core/nn/device.h"
#include "core/nn/example.h"

namespace revisage::nn {

/// ResNet-50 is {3, 4, 6, 3}, 64 and true.
struct RegressorSettings {
  std::array<int, 4> blocks{1, 1, 1, 1};
  int width = 16;
  bool bottleneck = false;
};

struct RegressorTraining {
  RegressorSettings network;
  int steps = 2000;
  int batch_size = 32;
  std::uint64_t seed = 1;
  Device device = Device::automatic;
};

/// A ResNet from a masked face crop to its 257 coefficients (section III-B of the UV paper).
class Regressor {
 public:
  static constexpr int outputs = 257;

  /// `draw` gives the example with a number, with the `face` tensors of example.h. `importance` weighs each
  /// coefficient's squared error.
  static Regressor train(const RegressorTraining& options, const std::function<Example(std::uint64_t)>& draw,
                         std::span<const float, outputs> importance, const Task& task);
  static Regressor load(const std::filesystem::path& path);
  void save(const std::filesystem::path& path) const;

  std::array<float, outputs> predict(const Example& example) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// The number of weights.
std::int64_t regressor_size(const RegressorSettings& settings);

}  // namespace revisage::nn
