#pragma once

#include "core/borrow/hole_evidence.h"
#include "core/neural/ablation.h"
#include "core/nn_interface/example.h"

namespace revisage {

/// Stage I's input for one face.
nn::Example uv_input(const FaceKit& kit, const HoleEvidence& evidence, const FaceEvidence& face,
                     const Ablation& without);

/// Stage II's input, but for the back-projection.
nn::Example window_input(const FaceKit& kit, const HoleEvidence& evidence);

/// Both stages' input with what they should give, as bytes. Only the first face is used.
nn::Example training_example(const FaceKit& kit, const HoleEvidence& evidence, const MaskedFrame& truth);

/// Forgets the pixels that were borrowed by flow, so that other frames are reached by attention alone.
void drop_borrowing(HoleEvidence& evidence);

}  // namespace revisage
