#pragma once

#include <vector>

#include "core/face/uv_mapping.h"

namespace revisage {

/// Each landmark's twin in an upright, frontal and nearly symmetric shape.
std::vector<int> mirror_map(const Landmarks& shape);

/// The shape as a mirror shows it, with its landmarks renumbered so that it is a face again.
Landmarks reflected(const Landmarks& shape, const std::vector<int>& mirror);

/// Lays a symmetric shape flat, and triangulates it. Its eyes and mouth should be open.
UvChart chart_of(const Landmarks& shape, std::vector<int> mirror);

}  // namespace revisage
