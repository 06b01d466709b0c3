#pragma once

#include <array>
#include <cstdint>

#include <opencv2/core.hpp>

namespace revisage {

/// How stored pixels are turned upright: first transposed, then flipped.
struct Orientation {
  using Matrix = std::array<std::int32_t, 9>;

  bool transposed = false;
  bool flip_x = false;
  bool flip_y = false;

  /// The nearest quarter turn, mirrored or not, to a display matrix as MP4 defines it.
  static Orientation from_matrix(const Matrix& matrix);
  Matrix matrix() const;
  int exif_code() const;

  /// Upright from stored, or stored from upright.
  cv::Size turned(cv::Size size) const { return transposed ? cv::Size(size.height, size.width) : size; }
  cv::Rect stored_area(cv::Rect upright, cv::Size upright_size) const;

  /// These share their input's pixels if there is nothing to turn.
  cv::Mat upright(const cv::Mat& stored) const;
  cv::Mat stored(const cv::Mat& upright) const;

  bool operator==(const Orientation&) const = default;
};

}  // namespace revisage
