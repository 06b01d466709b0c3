#pragma once

#include <filesystem>

#include "core/base/task.h"
#include "core/pipeline/removal_job.h"

namespace revisage {

/// A few seconds of the shipped footage with a watermark drawn across the face. It is made on first use.
std::filesystem::path make_sample_clip(const Resources& resources, const Task& task);

/// Where to offer to save what is made from `video`: beside it, but for the sample in the user's own folder.
std::filesystem::path suggested_file(const std::filesystem::path& beside_video);

}  // namespace revisage
