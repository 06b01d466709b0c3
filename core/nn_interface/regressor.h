#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>

#include "core/nn_interface/device.h"
#include "core/nn_interface/example.h"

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

  virtual ~Regressor() = default;

  virtual void save(const std::filesystem::path& path) const = 0;
  virtual std::array<float, outputs> predict(const Example& example) const = 0;
};

using SharedRegressor = std::shared_ptr<const Regressor>;

struct RegressorLessons {
  /// Gives the example with a number, with the `face` tensors of example.h.
  std::function<Example(std::uint64_t)> draw;
  std::array<float, Regressor::outputs> importance{};  ///< Weighs each coefficient's squared error.
};

}  // namespace revisage::nn
