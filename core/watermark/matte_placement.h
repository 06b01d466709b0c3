#pragma once

#include <optional>

#include "core/watermark/overlay_file.h"

namespace revisage {

/// A saved overlay laid onto the area of `stack`, which is at `origin` in a frame of size `frame`. It is
/// looked for anywhere in the area, at its own size and scaled as the frames are. Nothing if it is not there.
std::optional<Overlay> place_matte(const SavedMatte& saved, const FrameStack& stack, cv::Point origin,
                                   cv::Size frame);

/// The overlay on a chequerboard, with its opaque part in magenta; RGB.
cv::Mat3b picture_of(const Overlay& overlay);

}  // namespace revisage
