#pragma once

#include <utility>

#include <Eigen/Core>
#include <opencv2/core.hpp>

namespace revisage {

/// The right singular vectors and the singular values, both rising. For a matrix of few columns.
std::pair<Eigen::MatrixXf, Eigen::ArrayXf> right_singular(const Eigen::MatrixXf& matrix);

/// The leading left singular vectors of a matrix, as columns, and their singular values.
struct ColumnSpace {
  Eigen::MatrixXf basis;
  Eigen::VectorXf strengths;

  /// By subspace iteration, which is quick and close for a rank well below the matrix's size.
  static ColumnSpace of(const Eigen::Ref<const Eigen::MatrixXf>& matrix, int rank);
};

/// The `count` leading principal directions of `samples` (one a row, taken as centred), each a row scaled by
/// its standard deviation. Rows past the samples' rank are zero.
cv::Mat1f principal_components(const cv::Mat1f& samples, int count);

}  // namespace revisage
