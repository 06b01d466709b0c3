#pragma once

#include <opencv2/core.hpp>

#include "core/media/libav.h"

namespace revisage {

/// Whether the picture's values would look wrong on an ordinary screen: PQ, HLG or linear light.
bool needs_tone_map(const AVFrame& picture);

/// Shows `signal`, RGB in the primaries and transfer curve of `picture`, in BT.709 on an ordinary screen.
cv::Mat3b tone_mapped(const cv::Mat3f& signal, const AVFrame& picture);

}  // namespace revisage
