#pragma once

#include <vector>

#include <opencv2/core.hpp>

namespace revisage {

/// The slope of the brightness where it is as steep as at the edge of a legible glyph, and zero elsewhere.
/// A step from black to white gives about 255.
cv::Mat2s strong_edges(const cv::Mat1b& grey);

cv::Mat1b pixels_of(const cv::Mat2s& edges);

/// The boxes around those of the `chosen` edges that look like a line of writing in any script: closed
/// shapes of about one height, side by side, with edges that face every way.
std::vector<cv::Rect> text_lines(const cv::Mat2s& edges, const cv::Mat1b& chosen);

}  // namespace revisage
