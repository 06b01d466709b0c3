#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/classical/face_completion.h"

namespace revisage {

/// The steps of complete_face() as RGB pictures of one size: "triangles", "warped", "low-rank", "error",
/// "fill-order" (from blue to red), "nearest-atoms" and "result". Holes are magenta.
std::vector<std::pair<std::string, cv::Mat3b>> pictures_of(const CompletedFace& face,
                                                           const Dictionary& dictionary,
                                                           const MaskedFrame& frame, const KeyPoints& points);

}  // namespace revisage
