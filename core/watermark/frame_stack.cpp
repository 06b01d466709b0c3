#include "core/watermark/frame_stack.h"

#include <opencv2/imgproc.hpp>

#include "core/watermark/pixel_tools.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

constexpr float faintest_slope = 0.006F;  // Per pixel.
constexpr float longest_slope = 5;        // Pixels, each way.

struct Slopes {
  cv::Mat3f across;
  cv::Mat3f down;
  cv::Mat1f steepness;
};

Slopes slopes_of(const cv::Mat3f& picture) {
  Slopes slopes{.steepness = cv::Mat1f(picture.size())};
  cv::Sobel(picture, slopes.across, CV_32F, 1, 0, 3, 1.0 / 8, 0, cv::BORDER_REPLICATE);
  cv::Sobel(picture, slopes.down, CV_32F, 0, 1, 3, 1.0 / 8, 0, cv::BORDER_REPLICATE);
  for_each_pixel(picture.size(), [&](cv::Point pixel) {
    slopes.steepness(pixel) = std::sqrt(squared(slopes.across(pixel)) + squared(slopes.down(pixel)));
  });
  return slopes;
}

/// The direction in which the colour changes fastest.
cv::Point2f steepest_direction(const cv::Vec3f& across, const cv::Vec3f& down) {
  const float angle = std::atan2(2 * across.dot(down), squared(across) - squared(down)) / 2;
  return {std::cos(angle), std::sin(angle)};
}

/// Walks along `direction` for as long as the colour keeps changing by a fair part of `slope`.
cv::Point2f end_of_slope(const cv::Mat3f& picture, cv::Point2f start, cv::Point2f direction,
                         const cv::Vec3f& slope) {
  cv::Point2f point = start + direction;
  cv::Vec3f colour = sample_at(picture, point);
  for (int half_steps = 2; half_steps < 2 * longest_slope; ++half_steps) {
    const cv::Vec3f next = sample_at(picture, point + direction / 2);
    if ((next - colour).dot(slope) < 0.06F * squared(slope)) break;
    point += direction / 2;
    colour = next;
  }
  return point;
}

float steadiness(const FrameStack& stack, const EdgePoint& point) {
  const auto showing = std::ranges::count_if(
      stack.frames, [&](const cv::Mat3f& frame) { return std::abs(shown_share(frame, point) - 1) < 0.65F; });
  return static_cast<float>(showing) / static_cast<float>(stack.count());
}

}  // namespace

FrameStack::FrameStack(std::vector<cv::Mat3f> ycc_frames) : frames(std::move(ycc_frames)) {
  mean = cv::Mat3f::zeros(frames.front().size());
  for (const cv::Mat3f& frame : frames) mean += frame;
  mean /= count();
  deviation = cv::Mat1f::zeros(size());
  for (const cv::Mat3f& frame : frames) {
    for_each_pixel(size(), [&](cv::Point pixel) { deviation(pixel) += squared(frame(pixel) - mean(pixel)); });
  }
  cv::sqrt(deviation / count(), deviation);
}

FrameStack FrameStack::cropped(cv::Rect area) const {
  std::vector<cv::Mat3f> crops;
  crops.reserve(frames.size());
  for (const cv::Mat3f& frame : frames) crops.push_back(frame(area));
  return FrameStack(std::move(crops));
}

bool is_graphic(const EdgePoint& point) {
  return point.steadiness > 0.85F && point.width < 3.2F && length(point.step()) > 0.07F;
}

std::vector<EdgePoint> find_edge_points(const FrameStack& stack, const cv::Mat1b& where) {
  const cv::Mat3f& picture = stack.mean;
  const Slopes slopes = slopes_of(picture);
  std::vector<EdgePoint> points;
  for_each_pixel(picture.size(), [&](cv::Point pixel) {
    const float steepness = slopes.steepness(pixel);
    if (where(pixel) == 0 || steepness < faintest_slope) return;
    const cv::Point2f normal = steepest_direction(slopes.across(pixel), slopes.down(pixel));
    const float behind = sample_at(slopes.steepness, cv::Point2f(pixel) - normal);
    const float ahead = sample_at(slopes.steepness, cv::Point2f(pixel) + normal);
    if (steepness <= behind || steepness < ahead) return;

    EdgePoint point;
    point.position =
        cv::Point2f(pixel) + normal * ((ahead - behind) / (2 * (2 * steepness - ahead - behind)));
    const cv::Vec3f slope = slopes.across(pixel) * normal.x + slopes.down(pixel) * normal.y;
    point.sides[0] = end_of_slope(picture, point.position, -normal, -slope);
    point.sides[1] = end_of_slope(picture, point.position, normal, slope);
    for (int side = 0; side < 2; ++side) point.colours[side] = sample_at(picture, point.sides[side]);
    point.width = length(point.step()) / steepness;
    point.motion =
        std::max(sample_at(stack.deviation, point.sides[0]), sample_at(stack.deviation, point.sides[1]));
    // An edge that sways changes more at its middle than at its sides.
    const float excess =
        squared(sample_at(stack.deviation, point.position)) - squared(point.motion) - squared(0.006F);
    point.sway = std::sqrt(std::max(excess, 0.F)) / steepness;
    point.steadiness = steadiness(stack, point) / (1 + squared(squared(point.sway / 0.4F)));
    point.weight = squared(point.steadiness) * squared(steepness) / (squared(steepness) + squared(0.02F));
    points.push_back(point);
  });
  return points;
}

float shown_share(const cv::Mat3f& frame, const EdgePoint& point) {
  const cv::Vec3f step = sample_at(frame, point.sides[1]) - sample_at(frame, point.sides[0]);
  return step.dot(point.step()) / (squared(point.step()) + 1e-9F);
}

float edge_strength(const cv::Mat3f& frame, const std::vector<EdgePoint>& points) {
  std::vector<Weighted> shares;
  shares.reserve(points.size());
  for (const EdgePoint& point : points) shares.push_back({shown_share(frame, point), length(point.step())});
  return weighted_median(std::move(shares));
}

}  // namespace revisage
