#pragma once

#include <vector>

#include <opencv2/core.hpp>

namespace revisage {

/// Holes for `count` frames of `size`, on or beside `subject`. Shapes are the paper's rectangles and
/// irregular blobs, and also stickers, lettering and strokes; they stand still, shift about or hop.
std::vector<cv::Mat1b> random_holes(cv::Size size, const cv::Rect2f& subject, int count, cv::RNG& random);

}  // namespace revisage
