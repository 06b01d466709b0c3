#pragma once

#include <cstdint>

#include <opencv2/core.hpp>

namespace revisage {

/// Where a filled pixel came from, the most truthful source first.
enum class PixelSource : std::uint8_t { untouched, unblended, borrowed, mirrored, generated };

/// New pixels for a part of a frame. Colours everywhere are RGB in 0..1, in the source's own primaries
/// and transfer curve, and positions are in upright pixels.
struct Patch {
  cv::Rect area;     ///< Inside the frame.
  cv::Mat3f colour;  ///< Valid over the whole area: where opacity is 0 it is the frame's own colour.
  cv::Mat1f opacity;
  cv::Mat1b source;  ///< A PixelSource for each pixel.
};

}  // namespace revisage
