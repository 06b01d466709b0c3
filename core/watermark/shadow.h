#pragma once

#include <optional>

#include "core/watermark/matte.h"

namespace revisage {

/// The drop shadow, glow or outline of `shape` in `picture`, if it has one: a black or white copy of the
/// shape that is moved, blurred or thickened. `clearance` is how far the ink itself reaches beyond the shape.
std::optional<Matte> find_shadow(const cv::Mat3f& picture, const cv::Mat1b& shape, float clearance);

}  // namespace revisage
