#include "core/borrow/sketch.h"

#include "core/image/flow.h"
#include "core/image/pixels.h"

namespace revisage {
namespace {

constexpr double scene_pixels = 10'000;

}  // namespace

Sketch Sketch::of(const MaskedFrame& frame, const Affine& frame_from_sketch, cv::Size size) {
  Sketch sketch{frame_from_sketch.inverse()};
  grey_of(view_of(frame, frame_from_sketch, size)).convertTo(sketch.pixels, CV_8U, 255);
  return sketch;
}

Sketch Sketch::of_scene(const MaskedFrame& frame) {
  const int shrink = std::clamp(cvRound(std::sqrt(frame.size().area() / scene_pixels)), 1,
                                std::min(frame.size().width, frame.size().height));
  const cv::Size size = frame.size() / shrink;
  return of(frame, Affine::onto(cv::Rect({}, size * shrink), size), size);
}

cv::Mat2f Sketch::grey() const {
  cv::Mat2f result;
  pixels.convertTo(result, CV_32F, 1.0 / 255);
  return result;
}

cv::Vec2f Sketch::at(cv::Point2f point) const {
  const cv::Point2f place = sketch_from_frame(point);
  const bool inside = place.x > -1 && place.y > -1 && place.x < pixels.cols && place.y < pixels.rows;
  if (!inside) return {};
  const int x = cvFloor(place.x);
  const int y = cvFloor(place.y);
  cv::Vec2f sum;
  for (const cv::Point corner :
       {cv::Point(x, y), cv::Point(x + 1, y), cv::Point(x, y + 1), cv::Point(x + 1, y + 1)}) {
    const cv::Vec2b pixel =
        pixels(std::clamp(corner.y, 0, pixels.rows - 1), std::clamp(corner.x, 0, pixels.cols - 1));
    const float weight =
        (1 - std::abs(place.x - corner.x)) * (1 - std::abs(place.y - corner.y)) * pixel[1] / 255;
    sum += cv::Vec2f(weight * pixel[0] / 255, weight);
  }
  return {sum[0] / std::max(sum[1], 1e-6F), sum[1]};
}

float mean_difference(const cv::Mat2f& a, const cv::Mat2f& b) {
  const cv::Scalar sum = cv::sum(map_pixels(
      [](const cv::Vec2f& p, const cv::Vec2f& q) {
        return std::min(p[1], q[1]) > 0.9F ? cv::Vec2f(std::abs(p[0] - q[0]), 1) : cv::Vec2f();
      },
      a, b));
  return sum[1] > 0 ? static_cast<float>(sum[0] / sum[1]) : 1;
}

}  // namespace revisage
