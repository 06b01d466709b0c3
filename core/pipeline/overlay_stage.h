#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/base/frame_range.h"
#include "core/base/task.h"
#include "core/image/patch.h"
#include "core/pipeline/removal_job.h"

namespace revisage {

struct OverlayRemoval {
  std::vector<Patch> unblended;
  std::vector<Mask> holes;  ///< One for each layer of the job: what is still to be inpainted.
};

/// What was decided about one layer in one frame.
struct OverlayVerdict {
  enum class Treatment {
    nothing,     ///< The layer has no mask here, or the overlay does not show.
    as_painted,  ///< Exact, or no overlay: all of the mask is inpainted.
    tightened,   ///< Opaque: only the overlay's own pixels are inpainted.
    unblended,   ///< Translucent: there is a matte, which can be saved.
  };
  Treatment treatment = Treatment::nothing;
  std::string summary;  ///< One sentence for the user.
  cv::Rect area;        ///< Where `picture` lies in the frame.
  cv::Mat3b picture;    ///< The overlay on a chequerboard, with what is inpainted in magenta; may be empty.
};

/// The first stage of a removal: it takes translucent overlays off the picture, and shrinks masks to the
/// pixels that are really hidden. It is cheap to make, and safe to use from several threads.
class OverlayStage {
 public:
  OverlayStage(const RemovalJob& job, const Resources& resources);
  ~OverlayStage();

  void analyse(FrameRange frames, const Task& task) const;
  bool is_analysed(int frame) const;

  /// Depends only on the job. Analyses first if need be, as do verdict() and save_matte().
  OverlayRemoval apply(int frame, const VideoFrame& source, const Task& task) const;

  /// False if apply() is sure to leave nothing to inpaint. Analyses first if need be.
  bool may_leave_holes(int frame, const Task& task) const;

  /// Stands for all that apply() depends on, and needs no analysis.
  std::uint64_t fingerprint(int frame) const;

  OverlayVerdict verdict(int layer, int frame, const VideoFrame& source, const Task& task) const;

  /// Writes the matte that unblends `layer` in `frame`, for RemovalLayer::matte. The usual extension is
  /// ".matte". Throws Error if the layer is not unblended there.
  void save_matte(int layer, int frame, const std::filesystem::path& path, const Task& task) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace revisage
