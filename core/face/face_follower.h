#pragma once

#include <optional>

#include "core/face/face_kit.h"
#include "core/face/shape_fit.h"

namespace revisage {

/// Follows one face from frame to frame. A hole leads the landmark network astray, so it is first closed with
/// what is known of this face: its pixels from earlier frames, and the model's texture for the rest.
class FaceFollower {
 public:
  /// `start` is where the face is in the first frame that follow() will get.
  FaceFollower(const FaceKit& kit, Landmarker& landmarker, Landmarks start);

  /// Nothing once the face is lost.
  std::optional<Observation> follow(const MaskedFrame& frame);

  /// The face's latest frame in UV space.
  const MaskedImage& latest_texture() const { return latest_texture_; }

 private:
  void carry_to(const MaskedFrame& frame);
  cv::Mat3f completed(const MaskedImage& crop, const Affine& frame_from_crop) const;
  void remember(const MaskedImage& crop, const Affine& frame_from_crop, float rate);

  const FaceKit* kit_;
  Landmarker* landmarker_;
  FaceFit fit_;
  int frames_ = 0;
  cv::Mat2f glimpse_;  ///< A small grey picture of the latest frame.
  Affine frame_from_glimpse_;
  MaskedImage latest_texture_;
  MaskedImage seen_texture_;
  cv::Mat3f model_texture_;
};

}  // namespace revisage
