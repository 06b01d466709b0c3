#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/base/memo.h"
#include "core/borrow/fusion.h"

namespace revisage {

/// Pixels from elsewhere, aligned and fused.
struct Borrowing {
  std::vector<AlignedReference> references;
  Fusion fusion;
};

/// One face that reaches into a hole, and the same face in other frames.
struct FaceEvidence {
  struct Other {
    int frame = 0;
    MaskedImage texture;  ///< In UV space.
    float error = 0;
  };
  const FaceNotes* face = nullptr;
  cv::Mat1f share;      ///< Of each pixel of the window: 1 on this face, 0 away from it.
  Landmarks points;     ///< The fit, in the window's pixels.
  cv::Mat2f uv_places;  ///< Where each pixel of the window lies in the UV map.
  std::vector<Other> others;
};

/// All that the clip shows of one window. It points into the notes that it was gathered from.
struct HoleEvidence {
  HoleWindow window;
  int frame_number = 0;
  std::shared_ptr<const MaskedFrame> frame;
  MaskedImage input;  ///< The window.
  Borrowing borrowed;
  Borrowing mirrored;
  Borrowing invented;  ///< Background from key frames, if some of it is never seen.
  std::vector<FaceEvidence> faces;
};

struct Gathering {
  std::shared_ptr<const MaskedFrame> frame;
  const FrameNotes* notes = nullptr;
  std::vector<Candidate> candidates;
  std::function<std::shared_ptr<const MaskedFrame>(const Candidate&)> load;
  int reference_count = 8;
  /// Keeps the UV maps of references from one frame to the next; may be null.
  const Memo<std::pair<int, int>, MaskedImage>* textures = nullptr;
  bool with_other_faces = true;
  /// A key frame with its holes filled near a place; may be empty.
  std::function<std::shared_ptr<const MaskedFrame>(const FrameNotes&, cv::Rect)> invent;
};

HoleEvidence gather_evidence(const FaceKit& kit, const Gathering& gathering, HoleWindow window,
                             const Task& task);

}  // namespace revisage
