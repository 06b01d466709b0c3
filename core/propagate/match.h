#pragma once

#include "core/media/video_frame.h"
#include "core/propagate/warp.h"

namespace revisage {

struct Match {
  Warp correction;       ///< From what is seen to what was expected.
  double agreement = 0;  ///< The share of the target that flow there and back, and brightness, confirm.
};

/// The whole frame's brightness, in 0..1.
cv::Mat1f grey_picture(const VideoFrame& frame, cv::Size size);

/// The size to shrink a frame to, so that matching `target` takes about the same time whatever its size.
cv::Size working_size_for(cv::Size frame, cv::Rect target);

/// (brightness, known) at `positions`; unknown outside the picture.
cv::Mat2f grey_at(const cv::Mat1f& picture, const cv::Mat2f& positions);

/// Aligns the set pixels of `target` in `seen` with `expected`. All three pictures cover `window`.
Match match(const cv::Mat2f& seen, const cv::Mat2f& expected, const cv::Mat1b& target, cv::Rect window);

/// Rises from the edge inward: a mask is painted loosely, so its rim shows what is behind the target.
cv::Mat1f core_weights(const cv::Mat1b& target);

}  // namespace revisage
