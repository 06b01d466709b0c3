#include "core/face/mesh_raster.h"

#include <algorithm>
#include <limits>

namespace revisage {

MeshRaster rasterise(const Landmarks& vertices, const Triangles& triangles, cv::Size size) {
  MeshRaster raster{cv::Mat1i(size, -1), cv::Mat2f(size, cv::Vec2f()),
                    cv::Mat1f(size, std::numeric_limits<float>::infinity())};
  const auto pixels_between = [](float a, float b, float c, int side) {
    const auto within = [&](float value) { return std::clamp(value, 0.0F, static_cast<float>(side)); };
    return cv::Range(cvCeil(within(std::min({a, b, c}))), cvFloor(within(std::max({a, b, c}) + 1)));
  };
  constexpr float slack = 1e-4F;  // Leaves no pinholes along shared edges.
  for (int index = 0; index < std::ssize(triangles); ++index) {
    const float area = signed_area(vertices, triangles[index]);
    if (!(std::abs(area) > 1e-6F)) continue;
    const cv::Point3f& a = vertices[triangles[index][0]];
    const cv::Point3f ab = vertices[triangles[index][1]] - a;
    const cv::Point3f ac = vertices[triangles[index][2]] - a;
    const cv::Range columns = pixels_between(a.x, a.x + ab.x, a.x + ac.x, size.width);
    const cv::Range rows = pixels_between(a.y, a.y + ab.y, a.y + ac.y, size.height);
    const float scale = 1 / area;
    for (int y = rows.start; y < rows.end; ++y) {
      for (int x = columns.start; x < columns.end; ++x) {
        const float second = ((x - a.x) * ac.y - (y - a.y) * ac.x) * scale;
        const float third = ((y - a.y) * ab.x - (x - a.x) * ab.y) * scale;
        if (std::min({second, third, 1 - second - third}) < -slack) continue;
        const float depth = a.z + second * ab.z + third * ac.z;
        if (depth >= raster.depth(y, x)) continue;
        raster.depth(y, x) = depth;
        raster.triangle(y, x) = index;
        raster.weights(y, x) = {second, third};
      }
    }
  }
  return raster;
}

}  // namespace revisage
