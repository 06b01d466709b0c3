#pragma once

#include <opencv2/core.hpp>

#include "core/base/hash.h"

namespace revisage {

/// The user's word on a face in one frame, which overrides the tracker's.
struct FaceCorrection {
  enum class Kind { add_face, remove_face, move_landmark };
  Kind kind = Kind::add_face;
  int frame = 0;
  cv::Rect face;  ///< Says which face is meant.
  int landmark = 0;
  cv::Point2f position;

  std::uint64_t fingerprint() const {
    Hash hash;
    for (const int number : {frame, face.x, face.y, face.width, face.height, landmark}) hash.add(number);
    return hash.add(kind).add(position.x).add(position.y).value();
  }
};

}  // namespace revisage
