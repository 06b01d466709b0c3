#include "core/numeric/lle.h"

namespace revisage {

Eigen::VectorXf lle_weights(const Eigen::Ref<const Eigen::MatrixXf>& differences, const LleOptions& options) {
  // With v[k] = w[k] |d[k]|, the system is (N N' + regularisation I) v = 1 / |d|, where N has unit rows.
  Eigen::ArrayXf squares = Eigen::ArrayXf::Zero(differences.rows());
  for (const auto& column : differences.colwise()) squares += column.array().square();
  const Eigen::VectorXf nearness = (squares + 1e-6F * squares.mean() + 1e-12F).rsqrt();
  const auto multiply = [&](const Eigen::VectorXf& vector) -> Eigen::VectorXf {
    const Eigen::VectorXf scaled = vector.cwiseProduct(nearness);
    Eigen::VectorXf sum = Eigen::VectorXf::Zero(vector.size());
    // Both products in one pass, as the matrix is too large for the fastest cache.
    for (const auto& column : differences.colwise()) sum += column.dot(scaled) * column;
    return sum.cwiseProduct(nearness) + options.regularisation * vector;
  };

  Eigen::VectorXf residual = nearness.normalized();
  Eigen::VectorXf direction = residual;
  Eigen::VectorXf solution = Eigen::VectorXf::Zero(residual.size());
  float energy = 1;
  for (int iteration = 0; iteration < options.most_iterations && energy > 1e-8F; ++iteration) {
    const Eigen::VectorXf product = multiply(direction);
    const float length = energy / direction.dot(product);
    solution += length * direction;
    residual -= length * product;
    const float next_energy = residual.squaredNorm();
    direction = residual + next_energy / energy * direction;
    energy = next_energy;
  }
  const Eigen::VectorXf weights = solution.cwiseProduct(nearness);
  return weights / weights.sum();
}

}  // namespace revisage
