#pragma once

#include <memory>

#include "core/borrow/frame_notes.h"

namespace revisage {

/// A frame whose holes near `around` are filled from their own surroundings, faces aside. It is made once for
/// a key frame and then borrowed from, so that background which is never seen holds still.
class InventedFrame : public MaskedFrame {
 public:
  InventedFrame(const MaskedFrame& frame, const FrameNotes& notes, cv::Rect around, const Task& task);

  cv::Size size() const override { return size_; }
  MaskedImage read(cv::Rect area, int shrink) const override;

 private:
  cv::Size size_;
  cv::Rect area_;
  MaskedImage picture_;  ///< Of `area_`; the rest of the frame counts as unknown.
};

}  // namespace revisage
