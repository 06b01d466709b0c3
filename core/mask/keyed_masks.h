#pragma once

#include "core/base/task.h"
#include "core/mask/keyframes.h"
#include "core/mask/mask_sequences.h"

namespace revisage {

/// In pixels. A feather is added outside the grown shape, so that all of that is still removed.
struct MaskEdge {
  int grow = 0;
  int feather = 0;

  bool operator==(const MaskEdge&) const = default;
};

/// The shape at `origin`, as painted.
Mask shape_of(const MaskOrigin& origin, cv::Size frame);

SharedMasks keyed_masks(Keyframes keyframes, FrameRange span, MaskEdge edge, cv::Size frame);

/// A hold keyframe wherever the masks change.
Keyframes keyframes_from(const MaskSequence& masks, int frame_count, const Task& task = {});

}  // namespace revisage
