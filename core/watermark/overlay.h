#pragma once

#include <optional>

#include "core/base/task.h"
#include "core/watermark/frame_stack.h"
#include "core/watermark/matte.h"

namespace revisage {

/// A steady overlay: the part that can be unblended, and the part that hides the picture.
struct Overlay {
  Matte matte;                   ///< Empty if all of it is opaque.
  cv::Mat1b hole;                ///< 255 where it is opaque.
  std::vector<EdgePoint> edges;  ///< Some of its edges, to recognise it by.
  float shown_share = 1;         ///< Of the frames that it was learned from, those that have it in full.

  /// How strongly a frame, in luma and colour differences, shows it: exactly 0 or 1 except in a fade.
  float strength_in(const cv::Mat3f& seen) const;
};

/// Learns the overlay inside `mask` from some frames, which need not all show it. Nothing if the mask is
/// around something else, or if it fits an opaque thing so closely that there is nothing to gain.
/// `without` are frames that mostly lack the overlay: the edges that stay in those are the scene's.
std::optional<Overlay> learn_overlay(const FrameStack& stack, const cv::Mat1b& mask,
                                     const std::vector<cv::Mat3f>& without = {}, const Task& task = {});

/// All that an opaque overlay of unknown colours may cover, for when it is known to be there.
cv::Mat1b cover_of_steady_edges(const FrameStack& stack, const cv::Mat1b& mask);

}  // namespace revisage
