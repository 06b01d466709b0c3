#pragma once

#include <array>

#include "core/borrow/hole_evidence.h"
#include "core/borrow/invented_frame.h"
#include "core/pipeline/clip_notes.h"
#include "core/pipeline/job_footage.h"

namespace revisage {

/// Offers a layer's holes the frames that they may be filled from: those in reach, less the excluded ones,
/// plus pinned frames and clean plates. Safe to use from several threads.
class LayerReferences {
 public:
  /// All three must outlive it.
  LayerReferences(const RemovalJob& job, const ClipNotes& notes, const JobFootage& footage);

  /// The result points into `reach`, which gains the notes of pinned frames from further away.
  Gathering gathering_for(const RemovalLayer& layer, int frame, NotesInReach& reach, const Task& task) const;

 private:
  std::shared_ptr<const MaskedFrame> plate_picture(const CleanPlate& plate, const Task& task) const;
  FrameRange without_lingering_mark(const RemovalLayer& layer, int frame, FrameRange reach,
                                    const Task& task) const;
  void pin(int pinned, int frame, NotesInReach& reach, std::vector<Candidate>& candidates,
           const Task& task) const;

  const RemovalJob& job_;
  const ClipNotes& notes_;
  const JobFootage& footage_;
  Memo<std::filesystem::path, StoredFrame> plates_;
  Memo<std::pair<int, int>, MaskedImage> textures_{48};
  Memo<std::array<int, 5>, InventedFrame> invented_{8};  ///< By frame and place.
};

}  // namespace revisage
