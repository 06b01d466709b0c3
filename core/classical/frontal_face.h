#pragma once

#include <array>
#include <vector>

#include <opencv2/core.hpp>

#include "core/face/landmarks.h"
#include "core/face/mesh_raster.h"

namespace revisage {

/// The 21 points of AFLW: three on each brow and each eye, ear, three on the nose, ear, three on the mouth,
/// and the chin, each group from the picture's left to its right.
using KeyPoints = std::array<cv::Point2f, 21>;

KeyPoints key_points_of(const Landmarks& mesh);

/// A square picture in which every face has its key points in the same places.
struct FrontalView {
  int side = 0;
  float eye_distance = 0;  ///< Between the eyes' centres, in pixels.
  float eye_row = 0;
  int patch_side = 0;

  /// The paper's: from the brows to the mouth.
  static constexpr FrontalView paper() { return {67, 40, 15, 15}; }
  /// Half as fine again, and from the forehead to below the chin.
  static constexpr FrontalView large() { return {160, 60, 46, 23}; }

  cv::Size size() const { return {side, side}; }
  bool operator==(const FrontalView&) const = default;

  /// From the reference shape's units: eye distances, from the point between the eyes.
  Affine from_shape() const;

  /// 1 on the face, falling to 0 at its outline and at the view's border.
  cv::Mat1f face_share() const;
};

/// The piecewise affine map between a face in a picture and a frontal view, over the Delaunay triangles of
/// the key points. A ring of further points, which move with the face as a whole, carries it to the border.
class FaceWarp {
 public:
  FaceWarp(const KeyPoints& points, const FrontalView& view);

  /// Where each pixel of the view lies in the picture. Triangles that are folded over or seen edge-on are
  /// left empty: their pixels lie far outside any picture.
  cv::Mat2f places_in_picture() const;

  /// Where each pixel of an image lies in the view, likewise.
  cv::Mat2f places_in_view(const Affine& picture_from_image, cv::Size image) const;

  /// Pixels of the picture for each pixel of the view.
  float step() const { return step_; }

  /// The triangles between key points, as indices into them.
  static Triangles key_triangles();

 private:
  cv::Size size_;
  Landmarks in_view_;
  Landmarks in_picture_;
  Triangles visible_;
  float step_ = 1;
};

}  // namespace revisage
