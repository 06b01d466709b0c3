#include "core/borrow/mesh_guide.h"

#include <algorithm>

namespace revisage {
namespace {

constexpr float most_opening_change = 0.09F;
constexpr float least_mirrored_share = 0.3F;
constexpr float change_error = 0.5F;  // Squared colour, for a squared eye distance of change in shape,
constexpr float turn_error = 0.01F;   // and for a squared radian of turn.
constexpr float skin_share = 0.99F;
constexpr float unpaired_error = 0.004F;
constexpr std::array<int, 20> inner_lips{78,  191, 80,  81,  82,  13, 312, 311, 310, 415,
                                         308, 324, 318, 402, 317, 14, 87,  178, 88,  95};

float unlikeness(const FaceNotes& a, const FaceNotes& b, const Affine& b_from_a) {
  float sum = 0;
  float total = 1e-3F;
  for (int index = 0; index < landmark_count; index += 4) {
    const cv::Vec2f p = a.sketch.at(flat(a.fit.points[index]));
    const cv::Vec2f q = b.sketch.at(flat(b.fit.points[index]));
    sum += p[1] * q[1] * std::abs(p[0] - q[0]);
    total += p[1] * q[1];
  }
  const Pose& pose = a.fit.coefficients.pose;
  const auto apart = static_cast<float>(cv::norm(b_from_a(pose.position) - b.fit.coefficients.pose.position));
  return sum / total + 0.03F * apart / pose.scale;
}

const FaceNotes* likest(const FaceNotes& face, const std::vector<FaceNotes>& others,
                        const Affine& others_from_face) {
  if (others.size() <= 1) return others.empty() ? nullptr : others.data();
  return &*std::ranges::min_element(
      others, {}, [&](const FaceNotes& other) { return unlikeness(face, other, others_from_face); });
}

/// The shapes are without pose; `turn` is between the two heads, in radians.
Pairing::Face paired(const Landmarks& shape, const FaceNotes& other, const Landmarks& other_points,
                     const Landmarks& other_shape, float turn) {
  Pairing::Face face{&other};
  const Landmarks vertices = with_margin(other_points);
  for (int index = 0; index < vertex_count; ++index) {
    const cv::Point2f change =
        index < landmark_count ? flat(shape[index] - other_shape[index]) : cv::Point2f();
    face.vertices.emplace_back(vertices[index].x, vertices[index].y,
                               change_error * change.dot(change) + turn_error * turn * turn);
  }
  if (std::abs(mouth_opening(shape) - mouth_opening(other_shape)) > most_opening_change) {
    for (const int index : inner_lips) face.vertices[index][2] = 1.25F * MeshGuide::forbidden;
  }
  return face;
}

}  // namespace

MeshGuide::MeshGuide(const FaceKit& kit, const FrameNotes& target, const HoleWindow& window)
    : kit_(kit),
      target_(target),
      frame_from_window_(window.frame_from_window),
      raster_(rasterise({}, {}, window.size)),
      owner_(window.size, -1),
      share_(window.size, 0) {
  std::vector<float> shares(vertex_count);
  for (int vertex = 0; vertex < vertex_count; ++vertex) shares[vertex] = revisage::head_share(vertex);
  for (const FaceNotes& face : target.faces) {
    const cv::Rect box = bounds_of(face.fit.points);
    if ((expanded(box, box.width / 4) & window.area).empty()) continue;
    const MeshRaster raster = rasterise(with_margin(mapped(face.fit.points, frame_from_window_.inverse())),
                                        kit.model.chart.triangles, window.size);
    const cv::Mat1f share = interpolate(raster, kit.model.chart.triangles, shares, 0.0F);
    const cv::Mat1b claimed = share > share_;
    raster.triangle.copyTo(raster_.triangle, claimed);
    raster.weights.copyTo(raster_.weights, claimed);
    share.copyTo(share_, claimed);
    owner_.setTo(static_cast<int>(faces_.size()), claimed);
    faces_.push_back(&face);
    shapes_.push_back(unposed(face.fit.points, face.fit.coefficients.pose));
  }
}

Pairing MeshGuide::pair_with(const Candidate& candidate) const {
  Pairing pairing{candidate, std::vector<Pairing::Face>(faces_.size())};
  for (std::size_t index = 0; index < faces_.size(); ++index) {
    const FaceNotes* other = likest(*faces_[index], candidate.notes->faces, candidate.from_target);
    // The pairing must hold both ways, or someone who has left would be filled from someone who stayed.
    if (!other || likest(*other, target_.faces, candidate.from_target.inverse()) != faces_[index]) continue;
    const Pose& pose = other->fit.coefficients.pose;
    const cv::Vec3f turn = pose.angles - faces_[index]->fit.coefficients.pose.angles;
    pairing.faces[index] = paired(shapes_[index], *other, other->fit.points, unposed(other->fit.points, pose),
                                  std::hypot(turn[0], turn[1]));
  }
  return pairing;
}

Pairing MeshGuide::pair_with_mirror() const {
  Pairing pairing{.candidate = {.notes = &target_}, .is_mirror = true};
  for (std::size_t index = 0; index < faces_.size(); ++index) {
    const FaceFit& fit = faces_[index]->fit;
    pairing.faces.push_back(paired(shapes_[index], *faces_[index], kit_.model.chart.mirrored(fit.points),
                                   shapes_[index], 2 * fit.coefficients.pose.angles[0]));
  }
  return pairing;
}

cv::Vec3f MeshGuide::follow(const Pairing& pairing, cv::Point pixel) const {
  const cv::Point2f place = pairing.candidate.from_target(frame_from_window_(pixel));
  const int owner = owner_(pixel);
  if (owner < 0) return {place.x, place.y, pairing.is_mirror ? forbidden : 0};
  const float share = share_(pixel);
  if (pairing.is_background) return {place.x, place.y, share > skin_share ? forbidden : 0};
  const Pairing::Face& face = pairing.faces[owner];
  if (!face.notes) return {place.x, place.y, share * unpaired_error};
  const cv::Vec3f on_mesh = blend_corners(face.vertices, kit_.model.chart.triangles[raster_.triangle(pixel)],
                                          raster_.weights(pixel));
  if (pairing.is_mirror)
    return {on_mesh[0], on_mesh[1], share < least_mirrored_share ? forbidden : on_mesh[2]};
  return on_mesh * share + cv::Vec3f(place.x, place.y, 0) * (1 - share);
}

}  // namespace revisage
