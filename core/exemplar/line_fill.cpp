#include "core/exemplar/line_fill.h"

#include <numbers>
#include <optional>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr int direction_count = 16;
constexpr int longest_walk = 200;
constexpr float noise = 1e-4F;  // A squared gradient that says nothing about direction.

/// The mean of (gx^2, gx gy, gy^2) over the known pixels around each pixel.
cv::Mat3f structure_tensor(const cv::Mat3f& picture, const cv::Mat1b& hole) {
  cv::Mat3f across;
  cv::Mat3f down;
  cv::Sobel(picture, across, CV_32F, 1, 0, 3, 1.0 / 8);
  cv::Sobel(picture, down, CV_32F, 0, 1, 3, 1.0 / 8);
  cv::Mat3f tensor = cv::Mat3f::zeros(picture.size());
  for (int y = 0; y < tensor.rows; ++y) {
    for (int x = 0; x < tensor.cols; ++x) {
      if (hole(y, x) != 0) continue;
      tensor(y, x) = {across(y, x).dot(across(y, x)), across(y, x).dot(down(y, x)),
                      down(y, x).dot(down(y, x))};
    }
  }
  cv::GaussianBlur(tensor, tensor, {}, 2.2);
  return tensor;
}

float change_along(const cv::Vec3f& tensor, cv::Point2f unit) {
  return tensor[0] * unit.x * unit.x + 2 * tensor[1] * unit.x * unit.y + tensor[2] * unit.y * unit.y;
}

struct End {
  cv::Point pixel;
  float distance = 0;
};

std::optional<End> walk_out(const cv::Mat1f& depth, cv::Point start, cv::Point2f unit) {
  for (float distance = 0; distance < longest_walk;) {
    const cv::Point pixel = cv::Point2f(start) + distance * unit;
    if (!cv::Rect({}, depth.size()).contains(pixel)) break;
    if (depth(pixel) == 0) return End{pixel, distance};
    distance += std::max(depth(pixel) - 0.5F, 1.F);
  }
  return std::nullopt;
}

}  // namespace

cv::Mat3f fill_along_lines(const cv::Mat3f& smooth, const cv::Mat1b& hole) {
  const cv::Mat3f tensor = structure_tensor(smooth, hole);
  cv::Mat1f depth;
  cv::distanceTransform(hole, depth, cv::DIST_L2, 3);
  std::vector<cv::Point> pixels;
  cv::findNonZero(hole, pixels);
  std::vector<cv::Point2f> units;
  for (int index = 0; index < direction_count; ++index) {
    const double angle = std::numbers::pi * index / direction_count;
    units.emplace_back(std::cos(angle), std::sin(angle));
  }
  cv::Mat3f result = smooth.clone();
  for (const cv::Point pixel : pixels) {
    float total = 1e-3F / (depth(pixel) * depth(pixel));
    cv::Vec3f sum = smooth(pixel) * total;
    for (const cv::Point2f unit : units) {
      const auto a = walk_out(depth, pixel, unit);
      const auto b = walk_out(depth, pixel, -unit);
      if (!a || !b) continue;
      const cv::Vec3f ends = tensor(a->pixel) + tensor(b->pixel);
      const cv::Vec3f mismatch = smooth(a->pixel) - smooth(b->pixel);
      const float fit =
          (noise + ends[0] + ends[2]) / (noise + change_along(ends, unit) + 0.008F * mismatch.dot(mismatch));
      const float weight = fit * fit * fit / (a->distance * b->distance);
      const float share = a->distance / (a->distance + b->distance);
      sum += weight * (smooth(a->pixel) - share * mismatch);
      total += weight;
    }
    result(pixel) = sum / total;
  }
  return result;
}

}  // namespace revisage
