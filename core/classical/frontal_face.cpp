#include "core/classical/frontal_face.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

/// Each key point is the mean of two points of the mesh.
constexpr std::array<std::array<int, 2>, 21> mesh_points{
    {{70, 46},   {105, 52},  {107, 55},  {336, 285}, {334, 282}, {300, 276}, {33, 33},
     {159, 145}, {133, 133}, {362, 362}, {386, 374}, {263, 263}, {132, 132}, {129, 98},
     {1, 4},     {358, 327}, {361, 361}, {61, 61},   {13, 14},   {291, 291}, {152, 152}}};

/// The mean frontal face, made symmetric, then the ring.
const std::vector<cv::Point2f> reference_shape{
    {-0.85F, -0.18F}, {-0.62F, -0.29F}, {-0.2F, -0.24F}, {0.2F, -0.24F}, {0.62F, -0.29F}, {0.85F, -0.18F},
    {-0.7F, 0.01F},   {-0.5F, 0},       {-0.27F, 0.03F}, {0.27F, 0.03F}, {0.5F, 0},       {0.7F, 0.01F},
    {-1.03F, 0.77F},  {-0.32F, 0.63F},  {0, 0.6F},       {0.32F, 0.63F}, {1.03F, 0.77F},  {-0.46F, 1.02F},
    {0, 1.08F},       {0.46F, 1.02F},   {0, 1.79F},      {-1.6F, -0.9F}, {0, -1.1F},      {1.6F, -0.9F},
    {-1.9F, 0.7F},    {1.9F, 0.7F},     {-1.5F, 2.1F},   {0, 2.5F},      {1.5F, 2.1F}};

const cv::Vec2f nowhere(-1e5F, -1e5F);

Landmarks in_plane(const std::vector<cv::Point2f>& points, const Affine& map) {
  Landmarks flat_points;
  flat_points.reserve(points.size());
  for (const cv::Point2f point : points) flat_points.emplace_back(map(point));
  return flat_points;
}

Triangles delaunay() {
  constexpr float scale = 100;
  cv::Subdiv2D subdivision(cv::Rect(-5000, -5000, 10000, 10000));
  for (const cv::Point2f point : reference_shape) subdivision.insert(point * scale);
  std::vector<cv::Vec6f> corners;
  subdivision.getTriangleList(corners);
  const Landmarks vertices = in_plane(reference_shape, {});
  Triangles triangles;
  for (const cv::Vec6f& corner : corners) {
    cv::Vec3i triangle;
    for (int index = 0; index < 3; ++index) {
      const auto distance = [&](cv::Point2f point) {
        return cv::norm(point * scale - cv::Point2f(corner[2 * index], corner[2 * index + 1]));
      };
      triangle[index] =
          static_cast<int>(std::ranges::min_element(reference_shape, {}, distance) - reference_shape.begin());
    }
    if (signed_area(vertices, triangle) < 0) std::swap(triangle[1], triangle[2]);
    triangles.push_back(triangle);
  }
  return triangles;
}

const Triangles& all_triangles() {
  static const Triangles triangles = delaunay();
  return triangles;
}

cv::Mat2f places(const Landmarks& from, const Landmarks& to, const Triangles& triangles, cv::Size size) {
  std::vector<cv::Vec2f> targets;
  targets.reserve(to.size());
  for (const cv::Point3f& point : to) targets.emplace_back(point.x, point.y);
  return interpolate(rasterise(from, triangles, size), triangles, targets, nowhere);
}

}  // namespace

KeyPoints key_points_of(const Landmarks& mesh) {
  KeyPoints points;
  std::ranges::transform(mesh_points, points.begin(),
                         [&](const auto& pair) { return flat(mesh.at(pair[0]) + mesh.at(pair[1])) / 2; });
  return points;
}

Affine FrontalView::from_shape() const {
  return {cv::Matx22f::eye() * eye_distance, {static_cast<float>(side - 1) / 2, eye_row}};
}

cv::Mat1f FrontalView::face_share() const {
  const Affine to_shape = from_shape().inverse();
  cv::Mat1f share(size());
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const cv::Point2f point = to_shape(cv::Point(x, y));
      const float radius = std::hypot(point.x / 1.15F, (point.y - 0.3F) / (point.y > 0.3F ? 1.55F : 1.3F));
      share(y, x) =
          ramp(radius, 1.12F, 0.95F) * ramp(std::min({x, y, side - 1 - x, side - 1 - y}), 0, side / 20.F);
    }
  }
  return share;
}

FaceWarp::FaceWarp(const KeyPoints& points, const FrontalView& view)
    : size_(view.size()), in_view_(in_plane(reference_shape, view.from_shape())) {
  KeyPoints on_the_shape;
  std::copy_n(reference_shape.begin(), on_the_shape.size(), on_the_shape.begin());
  const Affine picture_from_shape = Affine::fitted(on_the_shape, points);
  in_picture_ = in_plane(reference_shape, picture_from_shape);
  std::ranges::transform(points, in_picture_.begin(), [](cv::Point2f point) { return cv::Point3f(point); });
  step_ = picture_from_shape.scale() / view.eye_distance;
  std::ranges::copy_if(all_triangles(), std::back_inserter(visible_), [&](const cv::Vec3i& triangle) {
    return signed_area(in_picture_, triangle) > 0.12F * step_ * step_ * signed_area(in_view_, triangle);
  });
}

cv::Mat2f FaceWarp::places_in_picture() const {
  return places(in_view_, in_picture_, visible_, size_);
}

cv::Mat2f FaceWarp::places_in_view(const Affine& picture_from_image, cv::Size image) const {
  return places(mapped(in_picture_, picture_from_image.inverse()), in_view_, visible_, image);
}

Triangles FaceWarp::key_triangles() {
  Triangles triangles = all_triangles();
  std::erase_if(triangles, [](const cv::Vec3i& corners) {
    return std::ranges::max(corners.val) >= std::ssize(KeyPoints());
  });
  return triangles;
}

}  // namespace revisage
