#pragma once

#include <opencv2/core.hpp>

namespace revisage {

/// The `count` leading principal directions of `samples` (one a row, taken as centred), each a row scaled by
/// its standard deviation. Rows past the samples' rank are zero. Uses a seeded randomised SVD.
cv::Mat1f principal_components(const cv::Mat1f& samples, int count);

}  // namespace revisage
