#include "core/neural/plain_ground.h"

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr float texture_allowance = 3;
constexpr float slope_allowance = 2;

/// The deviation of colour around each known pixel, carried into the gaps.
cv::Mat1f roughness_around(const MaskedImage& seen, const cv::Mat3f& smooth) {
  cv::Mat3f mean;
  cv::blur(smooth, mean, {5, 5});
  const cv::Mat3f squares = smooth_fill(map_pixels(
      [](const cv::Vec4f& pixel, const cv::Vec3f& colour, const cv::Vec3f& usual) {
        return with_weight({(colour - usual).dot(colour - usual), 0, 0}, pixel[3]);
      },
      seen, smooth, mean));
  return map_pixels([](const cv::Vec3f& square) { return std::sqrt(std::max(square[0], 0.0F)); }, squares);
}

/// How much a smooth fill changes on the way to the nearest known pixel: an edge may lie anywhere between.
cv::Mat1f rise_across(const cv::Mat1b& gap, const cv::Mat3f& smooth) {
  cv::Mat1f depth;
  cv::distanceTransform(gap, depth, cv::DIST_L2, 3);
  cv::Mat3f across;
  cv::Mat3f down;
  cv::Sobel(smooth, across, CV_32F, 1, 0, 1, 0.5);
  cv::Sobel(smooth, down, CV_32F, 0, 1, 1, 0.5);
  return map_pixels(
      [](const cv::Vec3f& x, const cv::Vec3f& y, float far) { return std::sqrt(x.dot(x) + y.dot(y)) * far; },
      across, down, depth);
}

}  // namespace

cv::Mat3f kept_plain(const cv::Mat3f& guess, const HoleEvidence& evidence, const cv::Mat1f& copied,
                     const cv::Mat1f& skin) {
  const MaskedImage seen =
      over(evidence.input,
           map_pixels([](const cv::Vec4f& pixel, float share) { return pixel * ramp(share, 0.5F, 0.9F); },
                      evidence.borrowed.fusion.picture, copied));
  const cv::Mat1f share = map_pixels(
      [](const cv::Vec4f& pixel, float on_skin) { return (1 - pixel[3]) * ramp(on_skin, 0.9F, 0.5F); }, seen,
      skin);
  const HoleWindow& window = evidence.window;
  const cv::Mat1f held = window.enlarged(share);
  if (cv::norm(held, cv::NORM_INF, window.hole) < 0.05 || !cv::hasNonZero(known_of(seen))) return guess;
  const cv::Mat3f smooth = smooth_fill(seen);
  const cv::Mat1f allowed(roughness_around(seen, smooth) * texture_allowance +
                          rise_across(known_of(seen) < 0.5F, smooth) * slope_allowance);
  return map_pixels(
      [](const cv::Vec3f& colour, const cv::Vec3f& plain, float limit, float part) {
        const cv::Vec3f change = colour - plain;
        const float excess = 1 - limit / std::sqrt(change.dot(change) + 1e-12F);
        return colour - change * (part * std::max(excess, 0.0F));
      },
      guess, cv::Mat3f(window.enlarged(smooth)), cv::Mat1f(window.enlarged(allowed)), held);
}

}  // namespace revisage
