#pragma once

#include <filesystem>
#include <string_view>

#include "core/base/frame_range.h"
#include "core/base/task.h"
#include "core/mask/mask_sequences.h"

namespace revisage {

/// Whether the file's extension is that of an image which open_mask_images() takes.
bool is_mask_image(const std::filesystem::path& path);

/// The bright pixels of an 8-bit picture of 1 or 3 channels, such as a frame of a mask video.
Mask mask_from_picture(const cv::Mat& picture);

/// The masks in one image, which holds on all of `range`, or in a folder of images in natural order.
/// A folder has an image for each of the clip's `frame_count` frames, or for each frame of `range`.
/// White means remove; on a transparent image, whatever was painted does.
SharedMasks open_mask_images(const std::filesystem::path& path, cv::Size frame, int frame_count,
                             FrameRange range, const Task& task = {});

/// Writes 00000.png, 00001.png and so on into a new or empty folder, or nothing if it does not finish.
void write_mask_folder(const std::filesystem::path& folder, const MaskSequence& masks, cv::Size frame,
                       int frame_count, const Task& task = {});

}  // namespace revisage
