#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "core/base/task.h"
#include "core/nn/device.h"
#include "core/nn/example.h"

namespace revisage::nn {

/// The two trained networks. Cheap to copy, and safe to use from several threads, each of which does its own
/// arithmetic.
class Inpainter {
 public:
  /// Throws an Error if the file is missing or damaged, or the device is not there.
  static Inpainter load(const std::filesystem::path& path, Device device);
  static Inpainter from_file(const TensorFile& file, Device device);
  TensorFile stored() const;

  /// Stage I: takes the `uv` tensors of example.h, and gives output, gates and attention.
  Example complete_uv(const Example& example, int attention_window = 3) const;
  /// Stage II: takes the `window` tensors, and gives output and gates.
  Example refine_window(const Example& example) const;

  /// A copy that has had `steps` more steps of training on `examples`. Equal input gives equal weights.
  Inpainter adapted(std::span<const Example> examples, int steps, const Task& task) const;

  /// A copy that also completes each input's mirror image and takes the mean, in twice the time.
  Inpainter both_ways() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
  bool both_ways_ = false;
};

}  // namespace revisage::nn
