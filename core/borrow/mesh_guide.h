#pragma once

#include <vector>

#include "core/borrow/frame_notes.h"
#include "core/borrow/hole_window.h"

namespace revisage {

/// A frame that could be borrowed from.
struct Candidate {
  const FrameNotes* notes = nullptr;
  Affine from_target;  ///< The camera's motion.
  int frames_away = 0;
  bool pinned = false;  ///< By the user: it is used whatever it costs, and counts for most.
  bool beyond_cut = false;
};

/// How the faces of the target relate to those of one candidate.
struct Pairing {
  struct Face {
    const FaceNotes* notes = nullptr;  ///< Null if the candidate does not show this face.
    /// For each vertex: its place in the candidate, and the squared error to expect from a change of shape.
    std::vector<cv::Vec3f> vertices;
  };
  Candidate candidate;
  std::vector<Face> faces;
  bool is_mirror = false;
  bool is_background =
      false;  ///< All but the faces, by the camera's motion alone: what stays put beside a head.
};

/// Says where each pixel of a window lies in another frame, before flow: through the surface that it shares
/// with UV space on a face, by the camera's motion elsewhere, and between the two on hair and neck.
class MeshGuide {
 public:
  /// A change of shape that is never borrowed across, such as an open mouth for a closed one.
  static constexpr float forbidden = 1;

  MeshGuide(const FaceKit& kit, const FrameNotes& target, const HoleWindow& window);

  /// The faces that reach into the hole.
  const std::vector<const FaceNotes*>& faces() const { return faces_; }
  /// For each pixel, an index into faces(), or -1.
  const cv::Mat1i& owners() const { return owner_; }
  /// 1 on a face, falling to 0 beyond its hair.
  const cv::Mat1f& head_share() const { return share_; }

  Pairing pair_with(const Candidate& candidate) const;
  /// With the target itself, each face's two sides swapped.
  Pairing pair_with_mirror() const;

  /// The place in the candidate, and the squared error to expect from a change of shape.
  cv::Vec3f follow(const Pairing& pairing, cv::Point pixel) const;

 private:
  const FaceKit& kit_;
  const FrameNotes& target_;
  Affine frame_from_window_;
  std::vector<const FaceNotes*> faces_;
  std::vector<Landmarks> shapes_;  ///< Of faces_, without pose.
  MeshRaster raster_;
  cv::Mat1i owner_;
  cv::Mat1f share_;
};

}  // namespace revisage
