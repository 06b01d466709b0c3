#pragma once

#include <vector>

#include "core/base/task.h"
#include "core/watermark/frame_stack.h"

namespace revisage {

/// Loose boxes around the fixed logos in a stack of whole frames. Steady edges are not enough, as a still
/// scene is full of them: an ink has to explain them, and the picture has to move past it or show through
/// it, unless it is crisp writing in a corner.
std::vector<cv::Rect> find_logos(const FrameStack& stack, const Task& task = {});

}  // namespace revisage
