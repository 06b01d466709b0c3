#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/base/hash.h"
#include "core/media/export_plan.h"

namespace revisage {

/// The finished file was not what the plan said, and has been discarded.
class CheckFailure : public Error {
 public:
  using Error::Error;
};

struct ExportReport {
  int encoded_frames = 0;
  int copied_frames = 0;
  int resumed_frames = 0;           ///< Had been encoded by an attempt that was interrupted.
  std::vector<FrameRange> damaged;  ///< Frames of the source that had to be concealed.
  std::vector<std::string> notes;   ///< All that the user should be told, a line each.
};

/// Carries out a plan. The output gets its name only when it is whole and has been checked.
class VideoWriter {
 public:
  /// `content` stands for all that decides the frames' pixels. Finished segments are kept under it in
  /// `cache_folder`, and a later writer takes them up.
  VideoWriter(ExportPlan plan, const std::filesystem::path& cache_folder, Hash content, const Task& task);
  ~VideoWriter();

  /// The frames that write() will ask for, in order.
  std::vector<FrameRange> frames_needed() const;

  ExportReport write(const std::function<VideoFrame()>& next_frame, const Task& task);

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Writes a copy of `video` with a patch laid over every frame.
void write_patched(const std::shared_ptr<const Video>& video, const ExportSettings& settings,
                   const std::function<Patch(int frame, const VideoFrame& source)>& patch_for,
                   const Task& task);

}  // namespace revisage
