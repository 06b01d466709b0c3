#pragma once

#include <filesystem>

#include "core/face/landmarks.h"

namespace revisage {

/// ICT-FaceKit's blend shapes as offsets of `mean_shape`'s landmarks, one a row. The folder holds
/// neutral.f32, expression.f16 and topology.json.
cv::Mat1f registered_expressions(const std::filesystem::path& folder, const Landmarks& mean_shape);

}  // namespace revisage
