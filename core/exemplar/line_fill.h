#pragma once

#include <opencv2/core.hpp>

namespace revisage {

/// Joins opposite sides of the hole along straight lines, and favours the lines whose ends agree in colour
/// and lie along an edge. `smooth` is the picture with a smooth fill in the hole. Meant for small pictures:
/// the time grows with the hole's area times its width.
cv::Mat3f fill_along_lines(const cv::Mat3f& smooth, const cv::Mat1b& hole);

}  // namespace revisage
