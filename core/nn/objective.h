#pragma once

#include <random>

#include "core/nn/losses.h"
#include "core/nn/networks.h"

namespace revisage::nn {

/// Examples with their truth. Either all of them have a face, or none has.
struct Batch {
  UvInput uv;
  WindowInput window;
  Tensor uv_truth;
  Tensor uv_places;
  Tensor truth;

  static Batch of(std::span<const Example> examples, at::Device device);
  bool has_face() const { return uv_truth.defined(); }

  /// Mirrors the batch half of the time, and gives each example other colours.
  void augment(std::mt19937_64& random);
  void mirror();
};

struct Outcome {
  Tensor loss;
  Tensor face;     ///< Stage I's result in the window, with the base where there is no face.
  Tensor picture;  ///< Stage II's.
  Tensor hole;     ///< What both are judged on.
};

/// Runs both stages, and sums their losses (equations 7 and 9). `perceptual` may be null.
Outcome run_batch(Weights& weights, const NetworkSettings& settings, const Batch& batch,
                  PerceptualLoss* perceptual);

}  // namespace revisage::nn
