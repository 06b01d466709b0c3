#pragma once

#include "core/watermark/frame_stack.h"

namespace revisage {

/// `core` with its outline, shadow and compression halo, and with what it encloses unless that is picture.
/// The halo is as wide all along the outline, so that a black outline is kept even in front of black.
cv::Mat1b with_halo(const FrameStack& stack, const cv::Mat1b& core);

/// The convex hulls of the chains that the points form, and a little more.
cv::Mat1b hulls_of(const std::vector<EdgePoint>& points, cv::Size size, double least_perimeter);

/// The points that are not chained to one outside `mask`, as the edges of a scene tend to be.
std::vector<EdgePoint> enclosed_points(const std::vector<EdgePoint>& points, const cv::Mat1b& mask);

/// The pixels of `mask` that stand still while all around the mask moves; none if the picture is still.
cv::Mat1b frozen_pixels(const FrameStack& stack, const cv::Mat1b& mask);

}  // namespace revisage
