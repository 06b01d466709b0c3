#pragma once

#include <array>
#include <vector>

#include "core/image/affine.h"

namespace revisage {

/// The points of MediaPipe's face mesh, in pixels of the frame. Depth is in pixels too, and grows away from
/// the camera.
using Landmarks = std::vector<cv::Point3f>;
inline constexpr int landmark_count = 468;

/// Left and right are the picture's.
namespace landmark {
inline constexpr int left_eye_outer = 33;
inline constexpr int right_eye_outer = 263;
inline constexpr int upper_lip_inner = 13;
inline constexpr int lower_lip_inner = 14;
inline constexpr std::array<int, 36> oval{10,  338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288,
                                          397, 365, 379, 378, 400, 377, 152, 148, 176, 149, 150, 136,
                                          172, 58,  132, 93,  234, 127, 162, 21,  54,  103, 67,  109};
}  // namespace landmark

inline cv::Point2f flat(const cv::Point3f& point) {
  return {point.x, point.y};
}

cv::Rect2f bounds_of(const Landmarks& points);
/// Between the eyes' outer corners, in three dimensions, so that a turn of the head does not change it.
float eye_distance(const Landmarks& points);
/// The gap between the lips, in eye distances.
float mouth_opening(const Landmarks& points);
/// Moves the points with `map`, and scales their depth to match.
Landmarks mapped(const Landmarks& points, const Affine& map);

/// From a square picture of `side` to the frame: upright, and 1.5 times the size of the face.
Affine crop_around(const Landmarks& points, int side);

/// The landmarks, then two rings outside the oval that carry hair, ears and neck along with the head.
Landmarks with_margin(const Landmarks& points);
inline constexpr int vertex_count = landmark_count + 2 * static_cast<int>(landmark::oval.size());

/// How far a vertex of with_margin() follows the head rather than the background, from 1 down to 0.
float head_share(int vertex);

}  // namespace revisage
