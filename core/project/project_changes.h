#pragma once

#include <vector>

#include "core/project/project.h"

namespace revisage {

/// The runs of frames in which an edit changed a mask, or a setting that applies there. Both projects are
/// for the same video. Remover::affected_by() says how much further the change can show.
std::vector<FrameRange> edited_frames(const Project& before, const Project& after);

}  // namespace revisage
