#pragma once

#include "core/image/patch.h"
#include "core/neural/network_input.h"
#include "core/nn/inpainter.h"

namespace revisage {

struct FilledHole {
  Patch patch;
  std::vector<nn::Example> faces;  ///< What Stage I took and gave, for each face of the evidence.
  cv::Mat1f generated;  ///< Over the patch: the share of each pixel that no frame and no face gave.
};

/// Runs both stages at the window's scale, and brings back the fine detail of whatever they chose to copy.
FilledHole fill_hole(const FaceKit& kit, const nn::Inpainter& networks, const HoleEvidence& evidence,
                     const Ablation& without);

}  // namespace revisage
