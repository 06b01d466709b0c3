#pragma once

#include "core/image/masked_frame.h"

namespace revisage {

/// A small grey picture of a frame or of a part of one, by which references are judged without decoding them.
struct Sketch {
  Affine sketch_from_frame;
  cv::Mat2b pixels;  ///< Brightness and known.

  static Sketch of(const MaskedFrame& frame, const Affine& frame_from_sketch, cv::Size size);
  static Sketch of_scene(const MaskedFrame& frame);

  /// As grey_of() gives it.
  cv::Mat2f grey() const;
  /// Brightness and known, in 0..1, at a point of the frame.
  cv::Vec2f at(cv::Point2f point) const;
};

/// The mean difference in brightness where both are known; 1 if that is nowhere.
float mean_difference(const cv::Mat2f& a, const cv::Mat2f& b);

}  // namespace revisage
