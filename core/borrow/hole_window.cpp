#include "core/borrow/hole_window.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr int rim = 4;
constexpr float greatest_radius = 24;
constexpr int context = 20;
constexpr int side_multiple = 16;
constexpr int smallest_side = 64;
constexpr int most_pixels = 32'000;
constexpr int grouping_cell = 16;
constexpr std::size_t most_groups = 12;

/// Boxes of the holes, merged wherever their windows would overlap much. No two intersect.
std::vector<cv::Rect> groups_of(const cv::Mat1b& hole) {
  cv::Mat1b cells((hole.size() + cv::Size(grouping_cell - 1, grouping_cell - 1)) / grouping_cell, 0);
  for (int y = 0; y < hole.rows; ++y) {
    for (int x = 0; x < hole.cols; ++x) cells(y / grouping_cell, x / grouping_cell) |= hole(y, x);
  }
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(cells, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  std::vector<cv::Rect> groups;
  for (const auto& outline : outlines) {
    cv::Rect box = cv::boundingRect(outline);
    const auto absorb = [&](const cv::Rect& other) {
      const bool near = !(expanded(box, 1 + std::min(box.width, box.height) / 2) &
                          expanded(other, 1 + std::min(other.width, other.height) / 2))
                             .empty();
      if (near) box |= other;
      return near;
    };
    while (std::erase_if(groups, absorb) > 0) {
    }
    groups.push_back(box);
    if (groups.size() > most_groups) return {cv::boundingRect(hole)};
  }
  for (cv::Rect& group : groups) {
    const cv::Rect part =
        cv::Rect(group.tl() * grouping_cell, group.size() * grouping_cell) & cv::Rect({}, hole.size());
    group = cv::boundingRect(hole(part)) + part.tl();
  }
  return groups;
}

cv::Size window_size(cv::Size box, float step) {
  const auto side = [&](int length) {
    return std::max(smallest_side, cvCeil((length / step + 2 * context) / side_multiple) * side_multiple);
  };
  return {side(box.width), side(box.height)};
}

HoleWindow window_around(const cv::Mat1b& hole, cv::Rect box, cv::Size frame) {
  const cv::Rect wanted = expanded(box, rim);
  cv::Mat1b padded;
  cv::copyMakeBorder(hole, padded, rim, rim, rim, rim, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  cv::Mat1f depth;
  cv::distanceTransform(padded, depth, cv::DIST_L2, 3);
  // Steps come from a ladder, so that a hole which changes a little keeps its scale.
  float step = 1;
  const auto radius = static_cast<float>(cv::norm(depth, cv::NORM_INF));
  while (radius / step > greatest_radius || window_size(box.size(), step).area() > most_pixels) {
    step += step < 2 ? 0.25F : step < 4 ? 0.5F : 1;
  }
  const cv::Size size = window_size(box.size(), step);
  const cv::Size2f extent = cv::Size2f(size) * step;
  const auto corner = [&](int start, int length, float window) {
    return std::round((start + (length - window) / 2) / step) * step;
  };
  const cv::Rect area = wanted & cv::Rect({}, frame);
  const cv::Point2f origin(corner(box.x, box.width, extent.width), corner(box.y, box.height, extent.height));
  return {area, padded(area - wanted.tl()), Affine::onto({origin, extent}, size), size};
}

/// Bilinear, with the edge repeated. `map` only scales and shifts, so each row is stretched just once.
template <class Pixel>
cv::Mat_<Pixel> stretched(const cv::Mat_<Pixel>& image, const Affine& map, cv::Size size) {
  struct Tap {
    int before, after;
    float share;
  };
  const auto tap_at = [](float place, int length) {
    place = std::clamp(place, 0.0F, length - 1.0F);
    const int before = static_cast<int>(place);
    return Tap{before, std::min(before + 1, length - 1), place - before};
  };
  std::vector<Tap> columns(size.width);
  for (int x = 0; x < size.width; ++x) columns[x] = tap_at(map(cv::Point(x, 0)).x, image.cols);
  cv::Mat_<Pixel> wide(image.rows, size.width);
  cv::Mat_<Pixel> result(size);
  for (int y = 0, ready = 0; y < size.height; ++y) {
    const Tap row = tap_at(map(cv::Point(0, y)).y, image.rows);
    for (ready = std::max(ready, row.before); ready <= row.after; ++ready) {
      const Pixel* in = image[ready];
      std::ranges::transform(columns, wide[ready], [in](const Tap& tap) {
        return in[tap.before] + (in[tap.after] - in[tap.before]) * tap.share;
      });
    }
    const auto* upper = wide.template ptr<float>(row.before);
    const auto* lower = wide.template ptr<float>(row.after);
    std::transform(upper, upper + size.width * image.channels(), lower, result.template ptr<float>(y),
                   [&](float a, float b) { return a + (b - a) * row.share; });
  }
  return result;
}

}  // namespace

cv::Mat HoleWindow::enlarged(const cv::Mat& image) const {
  const Affine map = frame_from_window.inverse() * Affine{.offset = area.tl()};
  cv::Mat values = image;
  if (image.depth() != CV_32F) image.convertTo(values, CV_32F);
  cv::Mat result;
  if (image.channels() == 1) result = stretched<float>(values, map, area.size());
  if (image.channels() == 2) result = stretched<cv::Vec2f>(values, map, area.size());
  if (image.channels() == 3) result = stretched<cv::Vec3f>(values, map, area.size());
  if (image.channels() == 4) result = stretched<cv::Vec4f>(values, map, area.size());
  if (image.depth() != CV_32F) result.convertTo(result, image.depth());
  return result;
}

std::vector<HoleWindow> windows_around(const cv::Mat1b& hole, cv::Rect bounds, cv::Size frame) {
  std::vector<HoleWindow> windows;
  if (hole.empty()) return windows;
  for (const cv::Rect& group : groups_of(hole))
    windows.push_back(window_around(hole(group), group + bounds.tl(), frame));
  return windows;
}

}  // namespace revisage
