#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/base/frame_range.h"
#include "core/mask/mask.h"

namespace revisage {

using SharedMasks = std::shared_ptr<const MaskSequence>;

/// How many masks a sequence keeps, so that one which holds over many frames is made once.
inline constexpr std::size_t masks_in_memory = 8;

/// The same mask on every frame.
SharedMasks constant_masks(Mask mask);

/// The boxes on every frame, cut to the frame. A box that misses the frame is an Error.
SharedMasks box_masks(std::span<const cv::Rect> boxes, cv::Size frame);

/// Empty outside `range`.
SharedMasks limited_masks(SharedMasks masks, FrameRange range);

SharedMasks united_masks(std::vector<SharedMasks> parts);

}  // namespace revisage
