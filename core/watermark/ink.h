#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/watermark/frame_stack.h"

namespace revisage {

/// One flat colour W at one opacity a. It turns the picture J into J + (a W - a J), which is the same
/// change all along its outline: that, and not steadiness, tells it from the edges of a still scene.
struct Ink {
  float opacity = 0;
  cv::Vec3f tint;        ///< a W.
  cv::Point2f centre;    ///< Where the two values above hold.
  cv::Point2f fade;      ///< Their relative change for each pixel to the right and down.
  float edge_width = 2;  ///< As EdgePoint::width.

  float amount_at(cv::Point2f point) const { return std::clamp(1 + fade.dot(point - centre), 0.3F, 1.7F); }
  cv::Vec3f change(const cv::Vec3f& picture, cv::Point2f point) const {
    return (tint - opacity * picture) * amount_at(point);
  }
};

/// Two points on either side of an ink's outline.
struct Probe {
  cv::Point2f outside;
  cv::Point2f inside;
};

/// 1 where the ink accounts for an edge that has it on `inner_side`, falling to 0.
float agreement(const Ink& ink, const EdgePoint& point, int inner_side);

/// Up to `count` different inks that each explain many of the edges, the best first.
std::vector<Ink> guess_inks(const FrameStack& stack, const std::vector<EdgePoint>& points, int count);

/// Fits an ink to what the probes see in every frame, starting from `ink`.
Ink fit_ink(const FrameStack& stack, const std::vector<Probe>& probes, Ink ink);

}  // namespace revisage
