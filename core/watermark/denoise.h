#pragma once

#include <opencv2/core.hpp>

namespace revisage {

/// Removes noise whose deviation differs from pixel to pixel from a picture in luma and colour
/// differences. Pixels whose `noise` is 0 keep their value.
cv::Mat3f denoised(const cv::Mat3f& picture, const cv::Mat1f& noise);

}  // namespace revisage
