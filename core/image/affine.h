#pragma once

#include <cmath>
#include <vector>

#include <opencv2/core.hpp>

namespace revisage {

/// A map between two pixel grids, whose pixel centres lie at whole numbers. Variables are named by direction,
/// so that a_from_c = a_from_b * b_from_c.
struct Affine {
  cv::Matx22f linear = cv::Matx22f::eye();
  cv::Point2f offset;

  cv::Point2f operator()(cv::Point2f point) const { return linear * point + offset; }
  Affine operator*(const Affine& first) const { return {linear * first.linear, (*this)(first.offset)}; }
  Affine inverse() const { return {linear.inv(), -(linear.inv() * offset)}; }
  float scale() const { return static_cast<float>(std::sqrt(std::abs(cv::determinant(linear)))); }
  cv::Matx23f matrix() const {
    return {linear(0, 0), linear(0, 1), offset.x, linear(1, 0), linear(1, 1), offset.y};
  }

  /// From a picture of `size` to the `area` that it shows.
  static Affine onto(cv::Rect2f area, cv::Size size) {
    const float x = area.width / size.width;
    const float y = area.height / size.height;
    return {{x, 0, 0, y}, {area.x + (x - 1) / 2, area.y + (y - 1) / 2}};
  }

  /// The map that takes one list of points nearest to the other. Any depth that they have is ignored.
  template <class Points>
  static Affine fitted(const Points& from, const Points& to) {
    cv::Matx33d normal;
    cv::Matx32d moments;
    for (std::size_t index = 0; index < from.size(); ++index) {
      const cv::Matx31d place(from[index].x, from[index].y, 1);
      normal += place * place.t();
      moments += place * cv::Matx12d(to[index].x, to[index].y);
    }
    const cv::Matx32f fit = normal.solve(moments, cv::DECOMP_SVD);
    return {fit.get_minor<2, 2>(0, 0).t(), {fit(2, 0), fit(2, 1)}};
  }

  /// From a picture of `size` to a copy that is scaled, turned clockwise by `angle` and centred on `centre`.
  static Affine around(cv::Point2f centre, float scale, float angle, cv::Size size) {
    const cv::Matx22f turn =
        cv::Matx22f(std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle)) * scale;
    return {turn, centre - turn * cv::Point2f((size.width - 1) / 2.0F, (size.height - 1) / 2.0F)};
  }
};

/// Larger by `margin` on every side.
inline cv::Rect expanded(cv::Rect area, cv::Size margin) {
  return area + margin * 2 - cv::Point(margin);
}

inline cv::Rect expanded(cv::Rect area, int margin) {
  return expanded(area, cv::Size(margin, margin));
}

inline std::vector<cv::Point2f> corners_of(cv::Rect area) {
  return {area.tl(), cv::Point(area.br().x, area.y), area.br(), cv::Point(area.x, area.br().y)};
}

/// Intersection over union.
inline float overlap(const cv::Rect2f& a, const cv::Rect2f& b) {
  const float common = (a & b).area();
  return common > 0 ? common / (a.area() + b.area() - common) : 0;
}

}  // namespace revisage
