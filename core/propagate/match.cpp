#include "core/propagate/match.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/image/flow.h"
#include "core/image/pixels.h"

namespace revisage {
namespace {

constexpr double working_side = 100;      // Pictures are shrunk until the target is about this large.
constexpr float round_trip_limit = 1;     // Pixels by which flow there and back may miss its start.
constexpr float brightness_limit = 0.1F;  // By which a pixel may change and still be the same one.

cv::Mat2f only(const cv::Mat2f& view, const cv::Mat1b& target) {
  return map_pixels(
      [](const cv::Vec2f& pixel, uchar set) { return cv::Vec2f(pixel[0], set != 0 ? pixel[1] : 0); }, view,
      target);
}

}  // namespace

cv::Mat1f grey_picture(const VideoFrame& frame, cv::Size size) {
  cv::Mat grey;
  cv::cvtColor(frame.picture(size), grey, cv::COLOR_RGB2GRAY);
  grey.convertTo(grey, CV_32F, 1.0 / 255);
  return grey;
}

cv::Mat2f grey_at(const cv::Mat1f& picture, const cv::Mat2f& positions) {
  const cv::Rect2f inside(-0.49F, -0.49F, picture.cols - 0.02F, picture.rows - 0.02F);
  return map_pixels(
      [&](const cv::Vec2f& at) {
        return cv::Vec2f(sample(picture, at), inside.contains(cv::Point2f(at)) ? 1 : 0);
      },
      positions);
}

cv::Mat1f core_weights(const cv::Mat1b& target) {
  cv::Mat1f depth;
  cv::distanceTransform(target, depth, cv::DIST_L2, 3);
  const auto full = static_cast<float>(cv::norm(depth, cv::NORM_INF) / 2);
  return map_pixels([&](float distance) { return ramp(distance, 0, full); }, depth);
}

Match match(const cv::Mat2f& seen, const cv::Mat2f& expected, const cv::Mat1b& target, cv::Rect window) {
  if (!cv::hasNonZero(target)) return {};
  const cv::Mat2f there = FlowSource(only(seen, target)).flow_to(expected);
  const cv::Mat2f back = FlowSource(only(expected, target)).flow_to(seen);
  const cv::Mat2f landings = grid_of({{}, window.size()}) + there;
  const cv::Mat2f arrivals = warped(expected, landings);
  const cv::Mat1f weights = map_pixels(
      [](float core, const cv::Vec2f& a, const cv::Vec2f& b) { return b[1] > 0.99F ? core * a[1] : 0; },
      core_weights(target), seen, arrivals);
  const cv::Mat1f trust = map_pixels(
      [](float weight, const cv::Vec2f& miss, const cv::Vec2f& a, const cv::Vec2f& b) {
        return cv::norm(miss) < round_trip_limit && std::abs(a[0] - b[0]) < brightness_limit ? weight : 0;
      },
      weights, cv::Mat2f(there + warped(back, landings)), seen, arrivals);
  const float smoothing = std::max(3.0F, std::sqrt(static_cast<float>(cv::countNonZero(target))) / 8);
  return {fit_warp(there, trust, window, smoothing), cv::sum(trust)[0] / std::max(cv::sum(weights)[0], 1.0)};
}

cv::Size working_size_for(cv::Size frame, cv::Rect target) {
  const double scale = std::min(1.0, working_side / std::sqrt(target.area()));
  return {std::max(1, cvRound(frame.width * scale)), std::max(1, cvRound(frame.height * scale))};
}

}  // namespace revisage
