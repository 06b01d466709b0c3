#pragma once

#include "core/nn/weights.h"

namespace revisage::nn {

/// Muon (Jordan and others 2024) for the layers' matrices, and Adam for all else. Muon steps along the
/// orthogonalised momentum, which learns more from each example than Adam when examples are what costs.
class Optimiser {
 public:
  /// Makes the weights require gradients. They must outlive the optimiser.
  explicit Optimiser(Weights& weights);

  /// Uses and clears the gradients. `rate` is about how far a weight moves.
  void step(double rate);

  void store(TensorFile& file) const;
  void restore(const TensorFile& file);

 private:
  Weights& weights_;
  Weights momentum_;
  Weights squares_;
  int steps_ = 0;
};

/// The rate at `step`: it rises quickly to `peak`, holds, and falls to zero over the last 60% of the steps.
double scheduled_rate(double peak, int step, int steps);

}  // namespace revisage::nn
