#pragma once

#include <vector>

#include "core/base/frame_range.h"
#include "core/base/tensor_file.h"
#include "core/borrow/sketch.h"
#include "core/face/face_tracker.h"

namespace revisage {

struct FaceNotes {
  int track = 0;  ///< The same in all frames of one face, among notes that were taken together.
  FaceFit fit;
  Sketch sketch;
};

/// What analysis knows of one frame. It holds no pixels to fill with.
struct FrameNotes {
  int frame = 0;
  bool starts_shot = false;
  bool hole_jumps =
      false;  ///< The hole is not where it was a frame ago, so either frame shows what the other hides.
  Affine previous_from_frame;
  Sketch scene;
  std::vector<FaceNotes> faces;
};

struct NoteTaking {
  FrameRange frames;
  cv::Rect near;  ///< Faces that reach into this are tracked.
  std::vector<FaceCorrection> corrections;
};

/// Finds the cuts, the camera's motion and the faces. Each frame is read several times.
std::vector<FrameNotes> take_notes(const FaceKit& kit, Landmarker& landmarker, const Footage& footage,
                                   const NoteTaking& request, const Task& task);

TensorFile stored_notes(const std::vector<FrameNotes>& notes);
std::vector<FrameNotes> notes_from(const TensorFile& file);

}  // namespace revisage
