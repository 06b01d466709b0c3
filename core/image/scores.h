#pragma once

#include <opencv2/core.hpp>

namespace revisage {

struct Scores {
  double psnr = 0;  ///< In dB, over RGB inside the mask; at most 60.
  double l1 = 0;    ///< Inside the mask.
  double ssim = 0;  ///< Over the whole picture, with an 11-pixel Gaussian window of deviation 1.5.
};

Scores score(const cv::Mat3f& result, const cv::Mat3f& truth, const cv::Mat1b& mask);

}  // namespace revisage
