#pragma once

#include <optional>

#include "core/mask/mask.h"
#include "core/media/video_frame.h"

namespace revisage {

/// Carries a mask from the frame that it was made with through the following frames, in either direction.
class MaskFollower {
 public:
  virtual ~MaskFollower() = default;

  /// The mask in the next frame, or nothing if the target is lost.
  virtual std::optional<Mask> follow(const VideoFrame& frame) = 0;
};

}  // namespace revisage
