#pragma once

#include <opencv2/core.hpp>

namespace revisage {

/// Whether `other`, the same part of a frame that has no mask, still shows what `hole` covers in `marked`.
bool shows_same_mark(const cv::Mat3f& marked, const cv::Mat3f& other, const cv::Mat1b& hole);

}  // namespace revisage
