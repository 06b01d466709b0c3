#pragma once

#include <memory>

#include "core/face/face_follower.h"
#include "core/propagate/mask_follower.h"
#include "core/propagate/warp.h"

namespace revisage {

/// Keeps a mask on the same part of a face. Each pixel is looked up in UV space, and from there in the
/// keyframe, so the mask turns with the head and stretches with the expression.
class FaceAnchor final : public MaskFollower {
 public:
  /// Throws Error if the shape lies on no face.
  FaceAnchor(std::shared_ptr<const FaceKit> kit, const VideoFrame& keyframe, Mask shape);

  std::optional<Mask> follow(const VideoFrame& frame) override;

 private:
  /// From the frame that has these landmarks to the keyframe; its window is where the mask can be.
  Warp through_mesh(const Landmarks& points) const;
  Warp refined(const Warp& key_from_frame, const VideoFrame& frame) const;

  std::shared_ptr<const FaceKit> kit_;
  Landmarker landmarker_;
  std::optional<FaceFollower> follower_;
  Mask shape_;
  Mask latest_;
  cv::Size frame_size_;
  Landmarks key_points_;
  cv::Mat2f key_from_uv_;
  cv::Mat1f key_picture_;  ///< Shrunk for matching.
};

}  // namespace revisage
