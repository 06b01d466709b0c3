#include "core/training/chart_builder.h"

#include <algorithm>
#include <map>
#include <utility>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr float unrolling = 0.3F;  // How much wider the chart makes what lies an eye distance further back.
constexpr float face_in_chart = 0.8F;  // The rest is margin.

Triangles delaunay(const Landmarks& points) {
  constexpr float scale = 1000;
  cv::Subdiv2D subdivision(cv::Rect(-50'000, -50'000, 100'000, 100'000));
  std::map<std::pair<float, float>, int> index_at;
  for (int index = 0; index < std::ssize(points); ++index) {
    subdivision.insert(flat(points[index]) * scale);
    index_at[{points[index].x * scale, points[index].y * scale}] = index;
  }
  std::vector<cv::Vec6f> found;
  subdivision.getTriangleList(found);
  Triangles triangles;
  for (const cv::Vec6f& c : found) {
    cv::Vec3i corners(index_at.at({c[0], c[1]}), index_at.at({c[2], c[3]}), index_at.at({c[4], c[5]}));
    if (signed_area(points, corners) < 0) std::swap(corners[1], corners[2]);
    triangles.push_back(corners);
  }
  return triangles;
}

}  // namespace

std::vector<int> mirror_map(const Landmarks& shape) {
  const float middle = (shape[landmark::left_eye_outer].x + shape[landmark::right_eye_outer].x) / 2;
  const auto mismatch = [&](int a, int b) {
    const cv::Point3f offset = shape[b] - cv::Point3f(2 * middle - shape[a].x, shape[a].y, shape[a].z);
    return offset.dot(offset);
  };
  std::vector<std::tuple<float, int, int>> pairs;
  for (int a = 0; a < landmark_count; ++a) {
    for (int b = a; b < landmark_count; ++b) pairs.emplace_back(mismatch(a, b), a, b);
  }
  std::ranges::sort(pairs);
  std::vector<int> mirror(landmark_count, -1);
  for (const auto& [distance, a, b] : pairs) {
    if (mirror[a] >= 0 || mirror[b] >= 0) continue;
    mirror[a] = b;
    mirror[b] = a;
  }
  // At the corners of the mouth, landmarks lie closer than the shape is symmetric: trade twins where it
  // helps.
  for (const auto& [distance, a, d] : pairs) {
    const int b = mirror[a];
    const int c = mirror[d];
    if (a == b || c == d || a == d || b == d ||
        mismatch(a, d) + mismatch(c, b) >= mismatch(a, b) + mismatch(c, d))
      continue;
    mirror[a] = d;
    mirror[d] = a;
    mirror[b] = c;
    mirror[c] = b;
  }
  return mirror;
}

Landmarks reflected(const Landmarks& shape, const std::vector<int>& mirror) {
  Landmarks result = UvChart{.mirror = mirror}.mirrored(shape);
  for (cv::Point3f& point : result) point.x = -point.x;
  return result;
}

UvChart chart_of(const Landmarks& shape, std::vector<int> mirror) {
  const float front = std::ranges::min(shape, {}, &cv::Point3f::z).z;
  Landmarks points = shape;
  for (cv::Point3f& point : points) {
    // Only the sides are unrolled, or the nose would swallow the lip beneath it.
    point.x *= 1 + unrolling * (point.z - front) * ramp(std::abs(point.x), 0.3F, 0.8F);
  }
  const cv::Rect2f box = bounds_of(points);
  for (cv::Point3f& point : points) {
    point = {0.5F + face_in_chart * point.x / box.width,
             0.5F + face_in_chart * ((point.y - box.y) / box.height - 0.5F), 0};
  }
  points = with_margin(points);
  UvChart chart{.triangles = delaunay(points), .mirror = std::move(mirror)};
  for (const cv::Point3f& point : points) chart.points.push_back(flat(point));
  return chart;
}

}  // namespace revisage
