#include "core/face/uv_mapping.h"

#include <algorithm>
#include <utility>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr int depth_map_side = 96;
constexpr float depth_tolerance = 0.08F;  // Eye distances.
constexpr float chart_in_eye_distances = 2.2F;

std::vector<cv::Vec2f> places_of(const Landmarks& vertices) {
  std::vector<cv::Vec2f> places(vertices.size());
  std::ranges::transform(vertices, places.begin(), flat);
  return places;
}

}  // namespace

Landmarks UvChart::mirrored(const Landmarks& landmarks) const {
  Landmarks result(landmarks.size());
  std::ranges::transform(mirror, result.begin(), [&](int twin) { return landmarks[twin]; });
  return result;
}

UvMapping::UvMapping(UvChart chart, int side) : chart_(std::move(chart)) {
  for (const cv::Point2f& point : chart_.points)
    vertices_.emplace_back(point.x * side - 0.5F, point.y * side - 0.5F, 0);
  raster_ = rasterise(vertices_, chart_.triangles, {side, side});
  std::vector<float> is_landmark(vertex_count, 0);
  std::fill_n(is_landmark.begin(), landmark_count, 1);
  skin_ = spread(is_landmark);
}

UvFace UvMapping::unwrap(const MaskedFrame& frame, const Landmarks& landmarks) const {
  const Landmarks vertices = with_margin(landmarks);
  const float size = eye_distance(landmarks);
  const float step = chart_in_eye_distances * size / side();

  const cv::Size depth_size(depth_map_side, depth_map_side);
  const Affine depth_from_frame = crop_around(landmarks, depth_map_side).inverse();
  cv::Mat1f nearest = rasterise(mapped(vertices, depth_from_frame), chart_.triangles, depth_size).depth;
  cv::dilate(nearest, nearest, cv::Mat());  // A slanted surface must not hide itself between two samples.
  const float depth_unit = 1 / depth_from_frame.scale();

  // A closed eye or mouth has no area, yet is in sight: only what is turned over is not.
  std::vector<float> facing;
  for (const cv::Vec3i& corners : chart_.triangles) {
    const float stretch = signed_area(vertices, corners) / (signed_area(vertices_, corners) * step * step);
    facing.push_back(ramp(stretch, -0.25F, -0.05F));
  }

  const cv::Mat_<cv::Point3f> surface = spread(vertices);
  UvFace face;
  face.valid = map_pixels(
      [&](int triangle, const cv::Point3f& point) {
        if (triangle < 0) return 0.0F;
        const cv::Point cell = depth_from_frame(flat(point));
        if (!cv::Rect({}, depth_size).contains(cell)) return facing[triangle];
        const float behind = (point.z - nearest(cell) * depth_unit) / size;
        return facing[triangle] * ramp(behind, 2 * depth_tolerance, depth_tolerance);
      },
      raster_.triangle, surface);
  face.texture = map_pixels([](const cv::Vec4f& pixel, float valid) { return pixel * valid; },
                            sample_surface(frame, landmarks), face.valid);
  return face;
}

MaskedImage UvMapping::sample_surface(const MaskedFrame& frame, const Landmarks& landmarks) const {
  return view_at(frame, spread(places_of(with_margin(landmarks))),
                 chart_in_eye_distances * eye_distance(landmarks) / side());
}

cv::Mat2f UvMapping::uv_positions(const Landmarks& landmarks, cv::Size size) const {
  return interpolate(rasterise(with_margin(landmarks), chart_.triangles, size), chart_.triangles,
                     places_of(vertices_), cv::Vec2f::all(-side()));
}

cv::Mat3f UvMapping::normals(const Landmarks& landmarks) const {
  const Landmarks vertices = with_margin(landmarks);
  std::vector<cv::Vec3f> normals(vertices.size());
  for (const cv::Vec3i& corners : chart_.triangles) {
    const cv::Point3f& first = vertices[corners[0]];
    const cv::Vec3f normal = (vertices[corners[2]] - first).cross(vertices[corners[1]] - first);
    for (const int corner : corners.val) normals[corner] += normal;
  }
  for (cv::Vec3f& normal : normals) normal = cv::normalize(normal);
  cv::Mat3f map = spread(normals);
  cv::GaussianBlur(map, map, {}, 1.5);
  return map;
}

MaskedImage UvMapping::render(const MaskedImage& texture, const Landmarks& landmarks, cv::Size size) const {
  CV_Assert(texture.size() == raster_.triangle.size());
  return warped(texture, uv_positions(landmarks, size));
}

}  // namespace revisage
