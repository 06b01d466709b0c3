#pragma once

#include <Eigen/Core>
#include <opencv2/core.hpp>

namespace revisage {

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// The numbers of a continuous float matrix, with each row's channels side by side.
inline Eigen::Map<RowMatrix> as_matrix(const cv::Mat& matrix) {
  CV_Assert(matrix.isContinuous() && matrix.depth() == CV_32F);
  return {reinterpret_cast<float*>(matrix.data), matrix.rows, matrix.cols * matrix.channels()};
}

inline Eigen::Map<Eigen::VectorXf> as_vector(const cv::Mat& matrix) {
  return {as_matrix(matrix).data(), as_matrix(matrix).size()};
}

}  // namespace revisage
