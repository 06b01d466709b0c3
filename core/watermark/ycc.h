#pragma once

#include <opencv2/core.hpp>

namespace revisage {

/// This module works in luma and two colour differences (the Rec. 709 ones), because video stores those
/// at different sharpness. The change is linear, so blending works in it as it does in RGB.
inline const cv::Matx33f ycc_from_rgb(0.2126F, 0.7152F, 0.0722F, -0.1146F, -0.3854F, 0.5F, 0.5F, -0.4542F,
                                      -0.0458F);
inline const cv::Matx33f rgb_from_ycc = ycc_from_rgb.inv();

inline cv::Mat3f to_ycc(const cv::Mat3f& rgb) {
  cv::Mat3f ycc;
  cv::transform(rgb, ycc, ycc_from_rgb);
  return ycc;
}

inline cv::Mat3f to_rgb(const cv::Mat3f& ycc) {
  cv::Mat3f rgb;
  cv::transform(ycc, rgb, rgb_from_ycc);
  return rgb;
}

inline float squared(float value) {
  return value * value;
}

inline float squared(const cv::Vec3f& colour) {
  return colour.dot(colour);
}

inline float length(const cv::Vec3f& colour) {
  return std::sqrt(squared(colour));
}

}  // namespace revisage
