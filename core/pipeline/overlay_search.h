#pragma once

#include <memory>
#include <vector>

#include "core/base/frame_range.h"
#include "core/base/task.h"
#include "core/mask/mask.h"
#include "core/media/video.h"

namespace revisage {

/// A mask that stays as it is over some frames.
struct HeldMask {
  FrameRange frames;
  Mask mask;
};

/// A layer that the user may accept or reject.
struct OverlayProposal {
  enum class Kind { logo, captions };
  Kind kind = Kind::logo;
  std::vector<HeldMask> holds;  ///< In order and not overlapping: one for a logo, one for each caption.
  int shown_frame = 0;          ///< The frame that the thumbnail is from.
  cv::Mat3b thumbnail;          ///< RGB, at most 240 x 120.
};

/// Fixed logos and burnt-in captions. A clean video gives none.
std::vector<OverlayProposal> find_overlays(const std::shared_ptr<const Video>& video, const Task& task);

/// Follows the mark inside `example`, a mask of `frame`, wherever it hops or drifts to. Every hold is the
/// example's mask, moved; frames without the mark are in no hold.
std::vector<HeldMask> find_elsewhere(const std::shared_ptr<const Video>& video, int frame,
                                     const Mask& example, const Task& task);

}  // namespace revisage
