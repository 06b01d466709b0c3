#pragma once

#include <memory>
#include <vector>

#include "core/base/frame_range.h"
#include "core/base/task.h"
#include "core/image/patch.h"
#include "core/pipeline/inspection.h"
#include "core/pipeline/removal_job.h"

namespace revisage {

/// Carries out a job: the one path behind preview, export and the command line. It is cheap to make, since
/// analysis is kept on disk under what it depends on, and every function may be called from several threads
/// at once.
class Remover {
 public:
  Remover(RemovalJob job, const Resources& resources);
  ~Remover();

  /// Does whatever analysis render() still needs for these frames.
  void analyse(FrameRange frames, const Task& task) const;
  bool is_analysed(int frame) const;

  /// The decoded frame, from `reader` unless it has to be decoded as a reference anyway.
  VideoFrame source_of(int frame, VideoReader& reader, const Task& task) const;

  /// The fill of one frame, whose decoded picture is `source`. It depends only on the job.
  /// Analyses first if need be. Later patches lie on top of earlier ones.
  std::vector<Patch> render(int frame, const VideoFrame& source, const Task& task) const;

  /// A quick stand-in for render() that needs no analysis.
  std::vector<Patch> render_provisional(int frame, const VideoFrame& source, const Task& task) const;

  /// render(), with pictures of how it went.
  Inspection inspect(int frame, const VideoFrame& source, const Task& task) const;

  /// The faces near the masks in those of the frames that have been analysed so far, in the order of frames.
  std::vector<FaceSummary> faces(FrameRange frames) const;

  /// The frames that start a new shot, among those analysed so far.
  std::vector<int> shot_cuts(FrameRange frames) const;

  /// The frames whose fill can change when the masks of `edited` do.
  static FrameRange affected_by(FrameRange edited, Quality quality);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace revisage
