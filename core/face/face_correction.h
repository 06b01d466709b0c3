#pragma once

#include <opencv2/core.hpp>

namespace revisage {

/// The user's word on a face in one frame, which overrides the tracker's.
struct FaceCorrection {
  enum class Kind { add_face, remove_face, move_landmark };
  Kind kind = Kind::add_face;
  int frame = 0;
  cv::Rect face;  ///< Says which face is meant.
  int landmark = 0;
  cv::Point2f position;
};

}  // namespace revisage
