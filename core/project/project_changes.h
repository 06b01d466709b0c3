#pragma once

#include <vector>

#include "core/project/project.h"

namespace revisage {

/// Runs of frames, in order.
struct EditedFrames {
  std::vector<FrameRange> changed;  ///< A mask, or a setting that applies there, is different.
  std::vector<FrameRange> stale;    ///< The fill can be different, since it also draws on other frames.
};

/// Both projects are for the same video.
EditedFrames edited_frames(const Project& before, const Project& after);

}  // namespace revisage
