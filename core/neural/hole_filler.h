#pragma once

#include "core/image/patch.h"
#include "core/neural/network_input.h"
#include "core/nn_interface/inpainter.h"

namespace revisage {

struct FilledHole {
  Patch patch;
  std::vector<nn::Example> faces;  ///< What Stage I took and gave, for each face of the evidence.
};

/// Runs both stages at the window's scale, and brings back the fine detail of whatever they chose to copy.
FilledHole fill_hole(const FaceKit& kit, const nn::Inpainter& networks, const HoleEvidence& evidence,
                     const Ablation& without);

}  // namespace revisage
