#include "core/face/landmarks.h"

#include <algorithm>

namespace revisage {

cv::Rect2f bounds_of(const Landmarks& points) {
  const auto [left, right] = std::ranges::minmax(points, {}, &cv::Point3f::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &cv::Point3f::y);
  return {left.x, top.y, right.x - left.x, bottom.y - top.y};
}

float eye_distance(const Landmarks& points) {
  return static_cast<float>(cv::norm(points[landmark::right_eye_outer] - points[landmark::left_eye_outer]));
}

float mouth_opening(const Landmarks& points) {
  const cv::Point3f gap = points[landmark::lower_lip_inner] - points[landmark::upper_lip_inner];
  return static_cast<float>(cv::norm(flat(gap))) / eye_distance(points);
}

Landmarks mapped(const Landmarks& points, const Affine& map) {
  const float scale = map.scale();
  Landmarks result = points;
  for (cv::Point3f& point : result) {
    const cv::Point2f at = map(flat(point));
    point = {at.x, at.y, point.z * scale};
  }
  return result;
}

Affine crop_around(const Landmarks& points, int side) {
  const cv::Point3f eyes = points[landmark::right_eye_outer] - points[landmark::left_eye_outer];
  const float angle = std::atan2(eyes.y, eyes.x);
  const Affine frame_from_upright = Affine::around({}, 1, angle, {1, 1});
  const cv::Rect2f box = bounds_of(mapped(points, frame_from_upright.inverse()));
  return Affine::around(frame_from_upright((box.tl() + box.br()) / 2),
                        1.5F * std::max(box.width, box.height) / side, angle, {side, side});
}

Landmarks with_margin(const Landmarks& points) {
  cv::Point3f centre;
  for (const int index : landmark::oval) centre += points[index] / static_cast<float>(landmark::oval.size());
  const float size = eye_distance(points);
  Landmarks vertices = points;
  for (const float reach : {0.25F, 0.8F}) {
    for (const int index : landmark::oval) {
      // The rings fall away behind the face, so that a turned head hides them and never the reverse.
      vertices.push_back(points[index] + (points[index] - centre) * reach +
                         cv::Point3f(0, 0, 2 * reach * size));
    }
  }
  return vertices;
}

float head_share(int vertex) {
  if (vertex < landmark_count) return 1;
  return vertex < landmark_count + std::ssize(landmark::oval) ? 0.8F : 0;
}

}  // namespace revisage
