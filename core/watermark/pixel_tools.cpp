#include "core/watermark/pixel_tools.h"

#include <opencv2/imgproc.hpp>

namespace revisage {

cv::Mat blurred(const cv::Mat& image, double sigma) {
  const int side = 2 * cvCeil(2.5 * sigma) + 1;
  cv::Mat result;
  cv::GaussianBlur(image, result, {side, side}, sigma, sigma, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  return result;
}

cv::Mat1b dilated(const cv::Mat1b& mask, int radius) {
  const int side = 2 * std::abs(radius) + 1;
  cv::Mat1b result;
  cv::morphologyEx(mask.clone(), result, radius < 0 ? cv::MORPH_ERODE : cv::MORPH_DILATE,
                   cv::getStructuringElement(cv::MORPH_ELLIPSE, {side, side}));
  return result;
}

cv::Mat1f as_weights(const cv::Mat1b& mask) {
  cv::Mat1f weights;
  mask.convertTo(weights, CV_32F, 1.0 / 255);
  return weights;
}

cv::Mat1f channel_of(const cv::Mat& image, int channel) {
  cv::Mat1f plane;
  cv::extractChannel(image, plane, channel);
  return plane;
}

cv::Mat1f signed_distance(const cv::Mat1b& shape) {
  cv::Mat1f outside;
  cv::Mat1f inside;
  cv::distanceTransform(shape == 0, outside, cv::DIST_L2, 5);
  cv::distanceTransform(shape, inside, cv::DIST_L2, 5);
  const double farthest = shape.rows + shape.cols;
  return cv::min(outside, farthest) - cv::min(inside, farthest) + as_weights(shape) - 0.5;
}

cv::Mat1b parts_touching(const cv::Mat1b& mask, const cv::Mat1b& seeds) {
  cv::Mat1i labels;
  std::vector<uchar> touched(cv::connectedComponents(mask, labels, 4), 0);
  for_each_pixel(mask.size(), [&](cv::Point pixel) {
    if (seeds(pixel) != 0 && mask(pixel) != 0) touched[labels(pixel)] = 255;
  });
  cv::Mat1b parts(mask.size());
  for_each_pixel(mask.size(), [&](cv::Point pixel) { parts(pixel) = touched[labels(pixel)]; });
  return parts;
}

cv::Mat1b with_holes_filled(const cv::Mat1b& mask) {
  cv::Mat1b border(mask.size(), 255);
  border(cv::Rect(1, 1, mask.cols - 2, mask.rows - 2) & cv::Rect({}, mask.size())) = 0;
  return ~parts_touching(mask == 0, border);
}

float quantile(std::vector<float> values, double share) {
  if (values.empty()) return 0;
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

float weighted_median(std::vector<Weighted> values) {
  std::ranges::sort(values, {}, &Weighted::value);
  double rest = 0;
  for (const Weighted& item : values) rest += item.weight / 2;
  for (const Weighted& item : values) {
    rest -= item.weight;
    if (rest <= 0) return item.value;
  }
  return 0;
}

}  // namespace revisage
