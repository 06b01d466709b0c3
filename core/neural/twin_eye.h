#pragma once

#include "core/borrow/hole_evidence.h"

namespace revisage {

/// Each eye that no frame shows whole, as its twin has it: lids and brow mirrored, but with the same gaze.
/// The networks hedge over where an iris and a lash lie, which is nearer the truth but looks blind.
/// The result and `mirrored`, the face's other side in full detail, are over the window's area.
MaskedImage twin_eyes(const FaceKit& kit, const HoleEvidence& evidence, const MaskedImage& mirrored);

/// `guess` with the twins' features, and its own light.
cv::Mat3f with_twin_eyes(const cv::Mat3f& guess, const MaskedImage& twins);

}  // namespace revisage
