#pragma once

#include <vector>

#include "core/face/landmarks.h"
#include "core/image/pixels.h"

namespace revisage {

using Triangles = std::vector<cv::Vec3i>;

/// A mesh drawn with a depth test.
struct MeshRaster {
  cv::Mat1i triangle;  ///< -1 where there is none.
  cv::Mat2f weights;   ///< Barycentric, of the triangle's second and third corners.
  cv::Mat1f depth;     ///< Infinite where there is no triangle.
};

/// `vertices` are in pixels of the picture.
MeshRaster rasterise(const Landmarks& vertices, const Triangles& triangles, cv::Size size);

template <class Value>
Value blend_corners(const std::vector<Value>& values, const cv::Vec3i& corners, const cv::Vec2f& weights) {
  const Value& first = values[corners[0]];
  return first + (values[corners[1]] - first) * weights[0] + (values[corners[2]] - first) * weights[1];
}

/// The vertices' `values` at each pixel, and `outside` off the mesh.
template <class Value>
cv::Mat_<Value> interpolate(const MeshRaster& raster, const Triangles& triangles,
                            const std::vector<Value>& values, const Value& outside) {
  return map_pixels(
      [&](int triangle, const cv::Vec2f& weights) {
        return triangle < 0 ? outside : blend_corners(values, triangles[triangle], weights);
      },
      raster.triangle, raster.weights);
}

/// Twice the area; positive when the corners run clockwise in the picture.
inline float signed_area(const Landmarks& vertices, const cv::Vec3i& corners) {
  return static_cast<float>(flat(vertices[corners[1]] - vertices[corners[0]])
                                .cross(flat(vertices[corners[2]] - vertices[corners[0]])));
}

}  // namespace revisage
