#pragma once

#include <functional>

#include "core/base/memo.h"
#include "core/image/masked_frame.h"
#include "core/pipeline/overlay_stage.h"

namespace revisage {

/// A frame with its translucent overlays taken off, and all that is still hidden or protected left unknown.
class PreparedFrame : public MaskedFrame {
 public:
  PreparedFrame(const VideoFrame& source, OverlayRemoval removal, const Mask& protected_pixels);

  cv::Size size() const override { return picture_.size(); }
  MaskedImage read(cv::Rect area, int shrink) const override;

  const VideoFrame& picture() const { return picture_; }
  /// Its holes leave out the protected pixels.
  const OverlayRemoval& removal() const { return removal_; }

 private:
  VideoFrame picture_;
  OverlayRemoval removal_;
  Mask unknown_;
};

/// A job's video as the inpainter sees it. It keeps the frames that were used last.
class JobFootage : public Footage {
 public:
  using Decode = std::function<VideoFrame(int frame, const Task&)>;

  /// The job and the stage must outlive it.
  JobFootage(const RemovalJob& job, const OverlayStage& overlays, Decode decode, std::size_t capacity);

  int frame_count() const override { return job_.video->frame_count(); }
  std::shared_ptr<const MaskedFrame> frame(int number, const Task& task) const override {
    return prepared(number, task);
  }
  std::shared_ptr<const PreparedFrame> prepared(int number, const Task& task) const;
  /// For a frame that is decoded already.
  std::shared_ptr<const PreparedFrame> prepared(int number, const VideoFrame& source, const Task& task) const;

 private:
  PreparedFrame prepare(int number, const VideoFrame& source, const Task& task) const;

  const RemovalJob& job_;
  const OverlayStage& overlays_;
  Decode decode_;
  Memo<int, PreparedFrame> frames_;
};

Mask protected_pixels_of(const RemovalJob& job, int frame);

}  // namespace revisage
