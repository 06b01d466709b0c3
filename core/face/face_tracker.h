#pragma once

#include <vector>

#include "core/base/frame_range.h"
#include "core/face/face_correction.h"
#include "core/face/face_kit.h"
#include "core/face/shape_fit.h"

namespace revisage {

/// One face in consecutive frames.
struct FaceTrack {
  int first = 0;
  std::vector<FaceFit> fits;

  FrameRange frames() const { return {first, first + static_cast<int>(fits.size()) - 1}; }
  const FaceFit& at(int frame) const { return fits.at(frame - first); }
};

/// Finds the faces that reach into `near` in `frames`, which hold no cut, follows them both ways, and fits
/// all of their coefficients. Memory grows with the number of frames, so long clips are tracked in parts.
std::vector<FaceTrack> track_faces(const FaceKit& kit, Landmarker& landmarker, const Footage& footage,
                                   FrameRange frames, cv::Rect near,
                                   const std::vector<FaceCorrection>& corrections, const Task& task);

}  // namespace revisage
