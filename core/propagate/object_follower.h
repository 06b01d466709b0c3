#pragma once

#include "core/propagate/mask_follower.h"
#include "core/propagate/warp.h"

namespace revisage {

/// Follows whatever is inside a mask by optical flow, trusting only the vectors that lead back to where they
/// started. It keeps the warp from the current frame to the keyframe rather than the latest mask, so the
/// outline never blurs; and while the target still looks as it did on the keyframe, drift is taken out.
class ObjectFollower final : public MaskFollower {
 public:
  ObjectFollower(const VideoFrame& keyframe, Mask shape);

  std::optional<Mask> follow(const VideoFrame& frame) override;

 private:
  cv::Point find_shift(const cv::Mat1f& next) const;
  /// The keyframe's shape where `key_positions`, in working pixels, say that it is.
  cv::Mat1b shape_at(const cv::Mat2f& key_positions) const;
  Mask full_size_mask() const;

  Mask shape_;
  cv::Size frame_size_;
  cv::Size working_size_;  ///< Of the pictures that all members below refer to.
  Affine frame_from_working_;
  cv::Mat1f key_picture_;
  cv::Mat1f picture_;
  Mask mask_;
  Warp key_from_current_;
  cv::Point velocity_;
};

}  // namespace revisage
