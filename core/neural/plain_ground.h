#pragma once

#include "core/borrow/hole_evidence.h"

namespace revisage {

/// Off a face's `skin`, and where little was `copied` from other frames, holds `guess` to the contrast that
/// is seen around the gap. On a plain band or wall, anything more would show the hole's shape. `guess` is
/// over the window's area, and the other two over the window.
cv::Mat3f kept_plain(const cv::Mat3f& guess, const HoleEvidence& evidence, const cv::Mat1f& copied,
                     const cv::Mat1f& skin);

}  // namespace revisage
