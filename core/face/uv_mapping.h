#pragma once

#include <vector>

#include "core/face/mesh_raster.h"
#include "core/image/masked_frame.h"

namespace revisage {

/// The face's surface laid flat. Flipping the chart left to right swaps the face's two sides.
struct UvChart {
  std::vector<cv::Point2f> points;  ///< One for each vertex of with_margin(); the map shows 0..1.
  Triangles triangles;              ///< Clockwise.
  std::vector<int> mirror;          ///< Each landmark's twin.

  /// Each landmark moved to its twin's place.
  Landmarks mirrored(const Landmarks& landmarks) const;
};

/// A face in UV space.
struct UvFace {
  MaskedImage texture;  ///< The paper's U_in: known where the surface is in sight and not masked.
  cv::Mat1f valid;      ///< U_v: 1 where the surface faces the camera and no other part of it is in front.

  /// U_m: in sight, but masked or outside the frame.
  cv::Mat1f missing() const { return valid - known_of(texture); }
};

/// Carries pixels between a frame and a square UV map of one size.
class UvMapping {
 public:
  UvMapping(UvChart chart, int side);

  int side() const { return raster_.triangle.rows; }
  const UvChart& chart() const { return chart_; }

  /// `landmarks` are in the frame's pixels.
  UvFace unwrap(const MaskedFrame& frame, const Landmarks& landmarks) const;

  /// The frame's pixels under the mesh, whether in sight or not.
  MaskedImage sample_surface(const MaskedFrame& frame, const Landmarks& landmarks) const;

  /// The place in the UV map of each pixel of a picture; far outside the map where there is no face.
  /// `landmarks` are in the picture's pixels.
  cv::Mat2f uv_positions(const Landmarks& landmarks, cv::Size size) const;

  /// The reverse of unwrap(): unknown where there is no face.
  MaskedImage render(const MaskedImage& texture, const Landmarks& landmarks, cv::Size size) const;

  /// The surface's direction at each pixel of the map; towards the camera is -z.
  cv::Mat3f normals(const Landmarks& landmarks) const;

  /// The vertices' `values` at each pixel of the map.
  template <class Value>
  cv::Mat_<Value> spread(const std::vector<Value>& values) const {
    return interpolate(raster_, chart_.triangles, values, Value());
  }

  /// 1 inside the face's oval, falling to 0 across the first ring of the margin.
  const cv::Mat1f& skin() const { return skin_; }

 private:
  UvChart chart_;
  Landmarks vertices_;  ///< The chart's points in pixels of the map.
  MeshRaster raster_;
  cv::Mat1f skin_;
};

}  // namespace revisage
