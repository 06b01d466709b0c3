#pragma once

#include <span>

#include <opencv2/core.hpp>

#include "core/mask/mask.h"

// Positions here are continuous: pixel (x, y) covers x..x+1 and y..y+1, and is set if its centre is inside.
// Every shape is cut to the frame.

namespace revisage {

struct Dab {
  cv::Point2d centre;
  double radius = 0;
};

/// What a round brush covers on its way through the dabs.
Mask stroke_shape(std::span<const Dab> dabs, cv::Size frame);

Mask rectangle_shape(cv::Rect2d box, cv::Size frame);
Mask ellipse_shape(cv::Rect2d box, cv::Size frame);
Mask polygon_shape(std::span<const cv::Point2d> corners, cv::Size frame);

/// The pixels of `picture`, an RGB crop whose corner lies at `origin`, that are within `tolerance` of
/// `colour`, as a distance in CIE Lab (about 2 is the least that one sees, 100 is black against white).
Mask colour_shape(const cv::Mat3f& picture, cv::Point origin, const cv::Vec3f& colour, double tolerance);

}  // namespace revisage
