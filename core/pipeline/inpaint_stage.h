#pragma once

#include "core/pipeline/adapted_networks.h"
#include "core/pipeline/classical_stage.h"
#include "core/pipeline/frame_store.h"
#include "core/pipeline/inspection.h"
#include "core/pipeline/layer_references.h"

namespace revisage {

/// The second stage of a removal: it fills the holes that the overlay stage leaves. Cheap to make, and safe
/// to use from several threads.
class InpaintStage {
 public:
  /// The job and the overlay stage must outlive it.
  InpaintStage(const RemovalJob& job, const OverlayStage& overlays, const Resources& resources);

  const ClipNotes& notes() const { return notes_; }

  void analyse(int frame, const Task& task) const;
  bool is_analysed(int frame) const;

  VideoFrame source_of(int frame, const Task& task) const;

  /// The frame's unblended patches, then its fills. `inspection` may be null.
  std::vector<Patch> render(int frame, const VideoFrame& source, Inspection* inspection,
                            const Task& task) const;

 private:
  Patch fill(const RemovalLayer& layer, const Gathering& gathering, const NotesInReach& reach,
             HoleWindow window, Inspection* inspection, const Task& task) const;

  const RemovalJob& job_;
  Resources resources_;
  std::shared_ptr<FrameStore> store_;
  JobFootage footage_;
  ClipNotes notes_;
  LayerReferences references_;
  ClassicalStage classical_;
  AdaptedNetworks networks_;
};

/// Smooth fills of the frame's holes, which need no analysis.
std::vector<Patch> quick_fills(const RemovalJob& job, int frame, const PreparedFrame& prepared);

}  // namespace revisage
