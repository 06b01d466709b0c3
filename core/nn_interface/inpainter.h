#pragma once

#include <memory>
#include <span>

#include "core/base/task.h"
#include "core/nn_interface/example.h"

namespace revisage::nn {

class Inpainter;
using SharedInpainter = std::shared_ptr<const Inpainter>;

/// The two trained networks. Safe to use from several threads, each of which does its own arithmetic.
class Inpainter {
 public:
  virtual ~Inpainter() = default;

  virtual TensorFile stored() const = 0;

  /// Stage I: takes the `uv` tensors of example.h, and gives output, gates and attention.
  virtual Example complete_uv(const Example& example, int attention_window) const = 0;
  /// Stage II: takes the `window` tensors, and gives output and gates.
  virtual Example refine_window(const Example& example) const = 0;

  /// A copy that has had `steps` more steps of training on `examples`. Equal input gives equal weights.
  virtual SharedInpainter adapted(std::span<const Example> examples, int steps, const Task& task) const = 0;

  /// A copy that also completes each input's mirror image and takes the mean, in twice the time.
  virtual SharedInpainter both_ways() const = 0;
};

}  // namespace revisage::nn
