#pragma once

#include "core/media/video_recipe.h"

namespace revisage {

/// The quality setting at which `frames` come to about the recipe's share of their size in the source.
/// It encodes a short, typical stretch to find out, and gives the same answer every time.
int matching_quality(const std::shared_ptr<const Video>& video, const VideoRecipe& recipe, FrameRange frames,
                     const Task& task);

}  // namespace revisage
