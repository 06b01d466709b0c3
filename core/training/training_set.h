#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/task.h"
#include "core/image/masked_image.h"

namespace revisage {

/// A photo or a video to learn from.
struct TrainingFile {
  std::filesystem::path path;
  std::string person;  ///< Files named SET-PERSON-VIEW share SET-PERSON; any other is a person of its own.
  bool is_video = false;

  /// One person in twelve is kept out of training, for validation.
  bool is_held_out() const;
};

/// The photos and videos under `folders`, in a fixed order. Throws an Error if a folder has none.
std::vector<TrainingFile> training_files(const std::vector<std::filesystem::path>& folders);

/// The photo, or up to `most` frames of the video, `stride` apart from a start that `place` (0..1) picks.
/// A shorter side of over 720 pixels is scaled down to that.
std::vector<cv::Mat3b> read_frames(const TrainingFile& file, int most, int stride, double place,
                                   const Task& task);

}  // namespace revisage
