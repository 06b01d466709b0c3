#include "core/numeric/pca.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Eigenvalues>

#include "core/numeric/eigen_view.h"

namespace revisage {
namespace {

constexpr int oversampling = 10;
constexpr int power_iterations = 2;

Eigen::MatrixXf orthonormal(const Eigen::MatrixXf& matrix) {
  const auto [vectors, values] = right_singular(matrix);
  const Eigen::VectorXf scales = (values > 1e-5F * values.maxCoeff()).select(values.inverse(), 0);
  return matrix * (vectors * scales.asDiagonal());
}

}  // namespace

std::pair<Eigen::MatrixXf, Eigen::ArrayXf> right_singular(const Eigen::MatrixXf& matrix) {
  const Eigen::MatrixXd precise = matrix.cast<double>();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(precise.transpose() * precise);
  return {solver.eigenvectors().cast<float>(), solver.eigenvalues().array().max(1e-20).sqrt().cast<float>()};
}

ColumnSpace ColumnSpace::of(const Eigen::Ref<const Eigen::MatrixXf>& matrix, int rank) {
  const Eigen::Index width = std::min<Eigen::Index>(rank + oversampling, matrix.cols());
  Eigen::MatrixXf range(matrix.rows(), width);
  for (Eigen::Index index = 0; index < width; ++index)
    range.col(index) = matrix.col(index * matrix.cols() / width);
  for (int round = 0; round < power_iterations; ++round)
    range = orthonormal(matrix * orthonormal(matrix.transpose() * orthonormal(range)));
  const auto [vectors, values] = right_singular(matrix.transpose() * range);
  const Eigen::Index count = std::min<Eigen::Index>(rank, width);
  return {range * vectors.rightCols(count).rowwise().reverse(), values.tail(count).reverse()};
}

cv::Mat1f principal_components(const cv::Mat1f& samples, int count) {
  const auto [basis, strengths] = ColumnSpace::of(as_matrix(samples).transpose(), count);
  cv::Mat1f components = cv::Mat1f::zeros(count, samples.cols);
  as_matrix(components).topRows(basis.cols()) =
      (basis * strengths.asDiagonal()).transpose() / std::sqrt(samples.rows);
  return components;
}

}  // namespace revisage
