#pragma once

#include <vector>

#include "core/image/masked_frame.h"

namespace revisage {

/// One group of holes and their surroundings, at the reduced scale at which references are aligned and the
/// networks run. Only fine detail is handled at the frame's own resolution, and only over `area`.
struct HoleWindow {
  cv::Rect area;             ///< Of the frame: the holes, and a rim of a few pixels.
  cv::Mat1b hole;            ///< Over `area`.
  Affine frame_from_window;  ///< The window may reach outside the frame.
  cv::Size size;             ///< Multiples of 16.

  float step() const { return frame_from_window.scale(); }
  /// An image of the window, enlarged to `area`.
  cv::Mat enlarged(const cv::Mat& image) const;
};

/// Groups the set pixels of `hole`, which covers `bounds` of the frame. The scale makes a hole at most 48
/// pixels thick, and bounds the window's area.
std::vector<HoleWindow> windows_around(const cv::Mat1b& hole, cv::Rect bounds, cv::Size frame);

}  // namespace revisage
