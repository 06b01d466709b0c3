#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/watermark/ink.h"

namespace revisage {

/// Where an ink lies.
struct InkShape {
  Ink ink;
  cv::Mat1b pixels;
};

/// How well the ink accounts for the steady edge nearest to each pixel; 0 away from edges.
cv::Mat1f agreement_map(cv::Size size, const Ink& ink, const std::vector<EdgePoint>& points);

/// The shape inside `mask` whose outline best matches the ink's step in `picture`, by a minimum cut.
/// An outline is nearly free where the ink would not show, so that white on white closes by the
/// shortest way.
InkShape trace_ink(const cv::Mat3f& picture, const cv::Mat1b& mask, const Ink& ink,
                   const std::vector<EdgePoint>& points);

/// Traces again with a refitted ink, in a mean that favours the frames where that ink shows best.
InkShape retrace_ink(const FrameStack& stack, const cv::Mat1b& mask, const Ink& ink,
                     const std::vector<EdgePoint>& points);

struct OutlinePoint {
  cv::Point2f position;
  cv::Point2f outward;
  float room_inside = 0;   ///< The distance to the middle of the stroke, up to a few pixels.
  float room_outside = 0;  ///< The same for the gap to the next stroke.
};

std::vector<OutlinePoint> outline_of(const cv::Mat1b& shape);

}  // namespace revisage
