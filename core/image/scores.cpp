#include "core/image/scores.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

double ssim(const cv::Mat& a, const cv::Mat& b) {
  const auto mean = [](const cv::Mat& image) {
    cv::Mat result;
    cv::GaussianBlur(image, result, {11, 11}, 1.5);
    return result.reshape(1);
  };
  const cv::Mat mean_a = mean(a);
  const cv::Mat mean_b = mean(b);
  const cv::Mat product = mean_a.mul(mean_b);
  const cv::Mat squares = mean_a.mul(mean_a) + mean_b.mul(mean_b);
  constexpr double c1 = 0.01 * 0.01;
  constexpr double c2 = 0.03 * 0.03;
  const cv::Mat above = (2 * product + c1).mul(2 * (mean(a.mul(b)) - product) + c2);
  const cv::Mat below = (squares + c1).mul(mean(a.mul(a) + b.mul(b)) - squares + c2);
  return cv::mean(above / below)[0];
}

}  // namespace

Scores score(const cv::Mat3f& result, const cv::Mat3f& truth, const cv::Mat1b& mask) {
  const double samples = 3.0 * std::max(1, cv::countNonZero(mask));
  return {-10 * std::log10(std::max(cv::norm(result, truth, cv::NORM_L2SQR, mask) / samples, 1e-6)),
          cv::norm(result, truth, cv::NORM_L1, mask) / samples, ssim(result, truth)};
}

}  // namespace revisage
