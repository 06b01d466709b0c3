#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "core/base/task.h"
#include "core/media/video_frame.h"

namespace revisage {

/// A video file and its index of frames. Immutable, and safe to share between threads.
class Video {
 public:
  static std::shared_ptr<const Video> open(const std::filesystem::path& path, const Task& task = {});

  const std::filesystem::path& path() const;
  int frame_count() const;
  cv::Size size() const;  ///< Upright.
  double pixel_aspect() const;

  /// Seconds from the first frame to `frame`; `frame_count()` gives the duration.
  double time_of(int frame) const;

  /// Stands for the file's content in cache keys.
  std::uint64_t fingerprint() const;
};

/// Frame-exact random access; reading forward is the fastest. One reader serves one thread.
class VideoReader {
 public:
  explicit VideoReader(std::shared_ptr<const Video> video);

  VideoFrame read(int frame, const Task& task = {});
};

}  // namespace revisage
