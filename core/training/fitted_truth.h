#pragma once

#include "core/borrow/hole_evidence.h"

namespace revisage {

/// `truth`, with those eyes, noses and lips that no frame shows moved to where the fit expects them.
/// Nothing tells a network where else they are: asked for the truth itself, it answers with a blur.
MaskedImage fitted_truth(const FaceKit& kit, Landmarker& landmarker, const HoleEvidence& evidence,
                         const MaskedImage& truth);

}  // namespace revisage
