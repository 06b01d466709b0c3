#pragma once

#include <cstdint>

#include "core/image/masked_image.h"

namespace revisage {

/// Gives `guess`, over the window's area, the crispness and the grain of the frame's `seen` pixels around it.
/// Averaging takes both away, so they go where `copied` (the share that came from one reference alone) is
/// low.
cv::Mat3f with_grain(const cv::Mat3f& guess, const MaskedImage& seen, const cv::Mat1f& copied,
                     std::uint64_t seed);

}  // namespace revisage
