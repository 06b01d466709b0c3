#pragma once

#include <future>

#include "core/nn_interface/inpainter.h"
#include "core/pipeline/layer_references.h"

namespace revisage {

/// The networks that fill a frame: the shipped ones, or at the best quality a copy that was trained further
/// on the stretch of the clip around it. Safe to use from several threads.
class AdaptedNetworks {
 public:
  /// All but the resources must outlive it.
  AdaptedNetworks(const RemovalJob& job, Resources resources, const ClipNotes& notes,
                  const LayerReferences& references);

  /// Adapts first if need be.
  nn::SharedInpainter at(int frame, const Task& task) const;
  bool is_ready(int frame) const;

  /// Reads the networks on another thread, if there is a core for one and the job will want them.
  std::future<void> load_meanwhile() const;

  /// The frames that share one adaptation with `frame`.
  static FrameRange stretch_of(int frame);

 private:
  Hash key_of(FrameRange stretch) const;
  nn::SharedInpainter adapt(FrameRange stretch, const Task& task) const;

  const RemovalJob& job_;
  Resources resources_;
  const ClipNotes& notes_;
  const LayerReferences& references_;
  DiskCache cache_;
  Memo<int, nn::SharedInpainter> adapted_{3};
};

}  // namespace revisage
