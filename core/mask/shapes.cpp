#include "core/mask/shapes.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr double smallest_radius = 0.71;  // Always covers the centre of a pixel.

/// The pixels whose centres lie in `box`.
cv::Rect pixels_in(cv::Rect2d box, cv::Size frame) {
  const auto edge = [](double position, int limit) {
    return cvCeil(std::clamp<double>(position, 0, limit) - 0.5);
  };
  return {cv::Point(edge(box.x, frame.width), edge(box.y, frame.height)),
          cv::Point(edge(box.br().x, frame.width), edge(box.br().y, frame.height))};
}

/// Sets the pixels of `image` whose centres lie between `left` and `right` in the frame's row `y`.
void fill_row(cv::Mat1b& image, cv::Rect area, int y, double left, double right) {
  const cv::Rect row = pixels_in({left, 0, right - left, 1}, area.br());
  if (const int first = std::max(row.x, area.x); first < row.br().x) {
    std::fill_n(&image(y - area.y, first - area.x), row.br().x - first, 255);
  }
}

void fill_ellipse(cv::Mat1b& image, cv::Rect area, cv::Rect2d box) {
  const cv::Point2d centre = (box.tl() + box.br()) / 2;
  const cv::Rect rows = pixels_in(box, area.br()) & area;
  for (int y = rows.y; y < rows.br().y; ++y) {
    const double height = (y + 0.5 - centre.y) / (box.height / 2);
    const double reach = box.width / 2 * std::sqrt(std::max(0.0, 1 - height * height));
    fill_row(image, area, y, centre.x - reach, centre.x + reach);
  }
}

/// By the non-zero winding rule, so that a lasso which crosses itself leaves no hole.
void fill_polygon(cv::Mat1b& image, cv::Rect area, std::span<const cv::Point2d> corners) {
  const auto [top, bottom] = std::ranges::minmax(corners, {}, &cv::Point2d::y);
  const cv::Rect rows = pixels_in({0, top.y, 1, bottom.y - top.y}, area.br());
  std::vector<std::pair<double, int>> crossings;
  for (int y = std::max(rows.y, area.y); y < rows.br().y; ++y) {
    crossings.clear();
    cv::Point2d from = corners.back();
    for (const cv::Point2d& to : corners) {
      if ((from.y <= y + 0.5) != (to.y <= y + 0.5)) {
        crossings.emplace_back(std::lerp(from.x, to.x, (y + 0.5 - from.y) / (to.y - from.y)),
                               to.y > from.y ? 1 : -1);
      }
      from = to;
    }
    std::ranges::sort(crossings);
    int winding = 0;
    for (std::size_t index = 0; index + 1 < crossings.size(); ++index) {
      winding += crossings[index].second;
      if (winding != 0) fill_row(image, area, y, crossings[index].first, crossings[index + 1].first);
    }
  }
}

cv::Rect2d box_of(const Dab& dab) {
  const double radius = std::max(dab.radius, smallest_radius);
  return {dab.centre.x - radius, dab.centre.y - radius, 2 * radius, 2 * radius};
}

void fill_between(cv::Mat1b& image, cv::Rect area, const Dab& from, const Dab& to) {
  const cv::Point2d along = to.centre - from.centre;
  if (along == cv::Point2d()) return;
  const cv::Point2d across = cv::Point2d(-along.y, along.x) / cv::norm(along);
  const cv::Point2d at_from = across * box_of(from).width / 2;
  const cv::Point2d at_to = across * box_of(to).width / 2;
  const cv::Point2d corners[]{from.centre + at_from, to.centre + at_to, to.centre - at_to,
                              from.centre - at_from};
  fill_polygon(image, area, corners);
}

Mask drawn_in(cv::Rect2d box, cv::Size frame, const auto& draw) {
  const cv::Rect area = pixels_in(box, frame);
  if (area.empty()) return {};
  cv::Mat1b image = cv::Mat1b::zeros(area.size());
  draw(image, area);
  return Mask::from_image(image, area.tl());
}

}  // namespace

Mask stroke_shape(std::span<const Dab> dabs, cv::Size frame) {
  cv::Rect2d box;
  for (const Dab& dab : dabs) box |= box_of(dab);
  return drawn_in(box, frame, [&](cv::Mat1b& image, cv::Rect area) {
    for (std::size_t index = 0; index < dabs.size(); ++index) {
      fill_ellipse(image, area, box_of(dabs[index]));
      if (index > 0) fill_between(image, area, dabs[index - 1], dabs[index]);
    }
  });
}

Mask rectangle_shape(cv::Rect2d box, cv::Size frame) {
  return Mask::from_box(pixels_in(box, frame));
}

Mask ellipse_shape(cv::Rect2d box, cv::Size frame) {
  return drawn_in(box, frame, [&](cv::Mat1b& image, cv::Rect area) { fill_ellipse(image, area, box); });
}

Mask polygon_shape(std::span<const cv::Point2d> corners, cv::Size frame) {
  if (corners.size() < 3) return {};
  const auto [left, right] = std::ranges::minmax(corners, {}, &cv::Point2d::x);
  const auto [top, bottom] = std::ranges::minmax(corners, {}, &cv::Point2d::y);
  return drawn_in({cv::Point2d(left.x, top.y), cv::Point2d(right.x, bottom.y)}, frame,
                  [&](cv::Mat1b& image, cv::Rect area) { fill_polygon(image, area, corners); });
}

Mask colour_shape(const cv::Mat3f& picture, cv::Point origin, const cv::Vec3f& colour, double tolerance) {
  cv::Mat3f lab;
  cv::Mat3f wanted(1, 1, colour);
  cv::cvtColor(picture, lab, cv::COLOR_RGB2Lab);
  cv::cvtColor(wanted, wanted, cv::COLOR_RGB2Lab);
  lab -= cv::Scalar(wanted(0, 0));
  cv::Mat1f squared_distance;
  cv::transform(lab.mul(lab), squared_distance, cv::Matx13f(1, 1, 1));
  return Mask::from_image(squared_distance <= tolerance * tolerance, origin);
}

}  // namespace revisage
