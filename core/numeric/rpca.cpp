#include "core/numeric/rpca.h"

#include <algorithm>
#include <cmath>

namespace revisage {
namespace {

/// Moves each value towards 0 by its threshold.
template <class Values, class Thresholds>
auto shrunk(const Values& values, const Thresholds& thresholds) {
  return ((values.array().abs() - thresholds).max(0.F) * values.array().sign()).matrix().eval();
}

}  // namespace

float rpca_lambda(Eigen::Index rows, Eigen::Index columns, float constant) {
  return constant / std::sqrt(static_cast<float>(std::max(rows, columns)));
}

RobustSplit<Eigen::MatrixXf> robust_pca(const Eigen::MatrixXf& matrix, float lambda) {
  RobustSplit<Eigen::MatrixXf> split{matrix, Eigen::MatrixXf::Zero(matrix.rows(), matrix.cols())};
  Eigen::MatrixXf multipliers = split.error;
  float penalty = 1.25F / right_singular(matrix).second.maxCoeff();
  for (int iteration = 0; iteration < 200; ++iteration, penalty *= 1.2F) {
    const Eigen::MatrixXf target = matrix - split.error + multipliers / penalty;
    const auto [vectors, values] = right_singular(target);
    const Eigen::VectorXf kept = (1 - (penalty * values).inverse()).max(0.F);
    split.low_rank = target * (vectors * kept.asDiagonal() * vectors.transpose());
    split.error = shrunk(matrix - split.low_rank + multipliers / penalty, lambda / penalty);
    const Eigen::MatrixXf gap = matrix - split.low_rank - split.error;
    multipliers += penalty * gap;
    if (gap.norm() <= 1e-6F * matrix.norm()) break;
  }
  return split;
}

RobustSplit<Eigen::VectorXf> robust_column(const ColumnSpace& space, const Eigen::VectorXf& column,
                                           const Eigen::VectorXf& known, float lambda) {
  RobustSplit<Eigen::VectorXf> split{column, Eigen::VectorXf::Zero(column.size())};
  Eigen::VectorXf multipliers = split.error;
  float penalty = 2 / std::max(column.norm(), 1e-6F);
  for (int iteration = 0; iteration < 30; ++iteration, penalty *= 1.2F) {
    const Eigen::VectorXf target = column - split.error + multipliers / penalty;
    const Eigen::VectorXf along = space.basis.transpose() * target;
    const float outside = std::sqrt(std::max(target.squaredNorm() - along.squaredNorm(), 1e-12F));
    const float kept_outside = std::max(1 - 1 / (penalty * outside), 0.F);
    const Eigen::ArrayXf kept =
        (space.strengths.array() / (space.strengths.array() + 1 / penalty)).max(kept_outside);
    split.low_rank = kept_outside * target + space.basis * (along.array() * (kept - kept_outside)).matrix();
    split.error = shrunk(column - split.low_rank + multipliers / penalty, known.array() * (lambda / penalty));
    multipliers += penalty * (column - split.low_rank - split.error);
  }
  return split;
}

}  // namespace revisage
