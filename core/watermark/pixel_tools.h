#pragma once

#include <algorithm>
#include <vector>

#include <opencv2/core.hpp>

#include "core/image/affine.h"
#include "core/image/pixels.h"

namespace revisage {

/// Bilinear; the border repeats.
template <class Pixel>
Pixel sample_at(const cv::Mat_<Pixel>& image, cv::Point2f point) {
  return sample(image,
                {std::clamp(point.x, 0.F, image.cols - 1.F), std::clamp(point.y, 0.F, image.rows - 1.F)});
}

inline cv::Point nearest_pixel(cv::Point2f point, cv::Size size) {
  return {std::clamp(cvRound(point.x), 0, size.width - 1), std::clamp(cvRound(point.y), 0, size.height - 1)};
}

/// Calls `visit(cv::Point)` row by row.
template <class Visit>
void for_each_pixel(cv::Size size, Visit visit) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) visit(cv::Point(x, y));
  }
}

/// Calls `visit(axis, pixel, neighbour)` for each pixel's neighbours to the right (axis 0) and below.
template <class Visit>
void for_each_pair(cv::Size size, Visit visit) {
  for (int axis = 0; axis < 2; ++axis) {
    const cv::Point step(1 - axis, axis);
    for_each_pixel(size - cv::Size(step), [&](cv::Point pixel) { visit(axis, pixel, pixel + step); });
  }
}

cv::Mat blurred(const cv::Mat& image, double sigma);

/// Grows by a disc; a negative radius shrinks.
cv::Mat1b dilated(const cv::Mat1b& mask, int radius);

cv::Mat1f as_weights(const cv::Mat1b& mask);
cv::Mat1f channel_of(const cv::Mat& image, int channel);

/// Pixels from the outline, positive outside; the pixels on its two sides have 0.5 and -0.5.
cv::Mat1f signed_distance(const cv::Mat1b& shape);

/// The connected parts of `mask` that overlap `seeds`.
cv::Mat1b parts_touching(const cv::Mat1b& mask, const cv::Mat1b& seeds);

/// `mask` and all that it encloses.
cv::Mat1b with_holes_filled(const cv::Mat1b& mask);

/// 0 for no values.
float quantile(std::vector<float> values, double share);

struct Weighted {
  float value = 0;
  float weight = 0;
};
float weighted_median(std::vector<Weighted> values);

}  // namespace revisage
