#pragma once

#include <filesystem>

#include "core/base/task.h"
#include "core/mask/mask_sequences.h"
#include "core/media/video.h"

namespace revisage {

/// The masks of `video` in an image, a folder of images or a video, within `range`. White means remove.
/// A mask video, like a folder, has a frame for each frame of the clip or for each frame of `range`.
SharedMasks open_masks(const std::filesystem::path& path, const Video& video, FrameRange range,
                       const Task& task = {});

}  // namespace revisage
