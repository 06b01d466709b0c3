#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "core/base/frame_range.h"
#include "core/base/task.h"
#include "core/media/video_frame.h"

namespace revisage {

/// A video and its index of frames. Immutable, and safe to share between threads.
class Video {
 public:
  struct Source;  ///< Known only inside this module.

  /// `path` is a video, a picture, a folder of numbered pictures or a pattern such as shot_%04d.png.
  /// MP4 and MOV are indexed from their tables; other files are read through once.
  static std::shared_ptr<const Video> open(const std::filesystem::path& path, const Task& task = {});

  /// The first frame, at once however long the file is: something to show while open() runs.
  static VideoFrame peek(const std::filesystem::path& path);

  explicit Video(Source source);
  ~Video();

  const std::filesystem::path& path() const;
  int frame_count() const;
  FrameRange all_frames() const { return {0, frame_count() - 1}; }
  cv::Size size() const;        ///< Upright.
  double pixel_aspect() const;  ///< An upright pixel's width over its height.

  /// Seconds from the first frame to `frame`; `frame_count()` gives the duration.
  double time_of(int frame) const;
  /// The frame that is on screen at that time, or the nearest.
  int frame_at(double seconds) const;
  double average_frame_rate() const { return frame_count() / time_of(frame_count()); }

  /// The keyframe that decoding `frame` starts from.
  int keyframe_before(int frame) const;

  bool is_still() const;
  bool has_audio() const;
  /// Such as "h264, yuv420p".
  std::string format_name() const;

  /// Stands for the file's content in cache keys.
  std::uint64_t fingerprint() const;

  /// Throws an Error if writing `file` would replace the video or one of its pictures.
  void check_spared_by(const std::filesystem::path& file) const;

  const Source& source() const { return *source_; }

 private:
  std::unique_ptr<const Source> source_;
};

/// Frame-exact random access; reading forward is the fastest. One reader serves one thread.
class VideoReader {
 public:
  explicit VideoReader(std::shared_ptr<const Video> video);
  VideoReader(VideoReader&&) noexcept;
  VideoReader& operator=(VideoReader&&) noexcept;
  ~VideoReader();

  /// A frame that cannot be decoded repeats the one before it, and says that it is damaged.
  VideoFrame read(int frame, const Task& task = {});

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace revisage
