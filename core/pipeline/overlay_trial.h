#pragma once

#include <string>
#include <vector>

#include "core/pipeline/overlay_stage.h"
#include "core/watermark/drawn_overlay.h"

namespace revisage {

struct NamedDesign {
  std::string name;
  OverlayDesign design;
};

/// A plain white mark, and marks that each differ from it in one or two ways.
std::vector<NamedDesign> trial_designs();

struct OverlayTrial {
  OverlayDesign design;
  int crf = 23;
  int frames = 60;
  bool exact = false;  ///< Inpaint the whole box, for comparison.
};

struct TrialResult {
  double psnr = 0;  ///< Of RGB inside the box, the mean over the frames.
  OverlayVerdict::Treatment treatment = OverlayVerdict::Treatment::nothing;  ///< In the last frame.
};

/// The boxes of a drawn overlay as a layer's masks.
std::shared_ptr<const MaskSequence> boxes_of(const DrawnOverlay& overlay, int frame_count);

/// Draws the overlay on the start of a clean video, encodes that as H.264 into `scratch`, removes the
/// overlay with a loose box, and compares the result with the clean frames.
TrialResult run_overlay_trial(const std::shared_ptr<const Video>& clean, const OverlayTrial& trial,
                              const Resources& resources, const std::filesystem::path& scratch,
                              const Task& task);

}  // namespace revisage
