#pragma once

#include <cstdlib>

#include <opencv2/core.hpp>

#include "core/base/frame_range.h"

namespace revisage {

/// Analysis starts afresh in each chunk of frames, so that its result does not depend on where it began.
inline constexpr int chunk_length = 32;
/// A frame borrows from its own chunk and this many on either side.
inline constexpr int chunk_reach = 4;

inline FrameRange frames_of_chunks(FrameRange chunks) {
  return {chunks.first * chunk_length, (chunks.last + 1) * chunk_length - 1};
}

inline FrameRange chunks_of_frames(FrameRange frames) {
  return {frames.first / chunk_length, frames.last / chunk_length};
}

/// Which of the frames in reach are offered as references. They stay in memory, so large frames get fewer.
struct ReferenceSpacing {
  int near;    ///< Every frame up to this far from the target,
  int stride;  ///< and the multiples of this: the bank.

  static ReferenceSpacing for_frames_of(cv::Size size) {
    if (size.area() <= 600'000) return {16, 2};
    return size.area() <= 2'300'000 ? ReferenceSpacing{12, 4} : ReferenceSpacing{6, 8};
  }
  bool is_in_bank(int frame) const { return frame % stride == 0; }
  bool offers(int frame, int target) const { return is_in_bank(frame) || std::abs(frame - target) <= near; }
};

}  // namespace revisage
