#pragma once

#include <Eigen/Core>

namespace revisage {

struct LleOptions {
  /// The cost of a weight, relative to its neighbour's squared distance, so that near neighbours are cheap.
  float regularisation = 0.08F;
  int most_iterations = 16;
};

/// Locally linear embedding (Roweis and Saul 2000): the weights w that sum to one and minimise
///   |sum of w[k] d[k]|^2 + regularisation * sum of w[k]^2 |d[k]|^2,
/// where row k of `differences` is d[k], neighbour k less the target. Conjugate gradients find them without
/// forming the Gram matrix, which would take ten times as long.
Eigen::VectorXf lle_weights(const Eigen::Ref<const Eigen::MatrixXf>& differences,
                            const LleOptions& options = {});

}  // namespace revisage
