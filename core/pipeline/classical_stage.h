#pragma once

#include <tuple>

#include "core/base/memo.h"
#include "core/borrow/hole_evidence.h"
#include "core/pipeline/clip_notes.h"
#include "core/pipeline/inspection.h"
#include "core/pipeline/removal_job.h"

namespace revisage {

class Dictionary;

/// Fills holes without the networks: faces from a dictionary and the clip's own frames, the rest from
/// patches nearby, and either with borrowed pixels as far as those match. Safe to use from several threads.
class ClassicalStage {
 public:
  /// The footage must outlive it.
  ClassicalStage(const Footage& footage, Resources resources)
      : footage_(footage), resources_(std::move(resources)) {}

  /// `notes` are of the evidence's frame, and among `reach`. `inspection` may be null.
  Patch fill(const HoleEvidence& evidence, const FrameNotes& notes, const NotesInReach& reach,
             Inspection* inspection, const Task& task) const;

 private:
  /// The face as its neighbours and weights made it in the key frames before and after; empty if in neither.
  MaskedImage carried_face(const Dictionary& dictionary, const FaceNotes& face, const FrameNotes& notes,
                           const NotesInReach& reach, const Task& task) const;
  MaskedImage face_over_area(const HoleEvidence& evidence, const FaceNotes& face, const FrameNotes& notes,
                             const NotesInReach& reach, Inspection* inspection, const Task& task) const;

  const Footage& footage_;
  Resources resources_;
  Memo<std::tuple<int, int, int>, MaskedImage> key_faces_{8};  ///< By frame, face and the view's side.
};

}  // namespace revisage
