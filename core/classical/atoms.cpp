#include "core/classical/atoms.h"

#include <algorithm>
#include <numeric>
#include <set>

#include <opencv2/imgproc.hpp>

#include "core/classical/frontal_face.h"
#include "core/image/masked_frame.h"

namespace revisage {
namespace {

constexpr FrontalView view = FrontalView::large();
constexpr float least_eye_distance = 30;
constexpr float glasses_bridge = 0.24F;

/// The sine of the head's turn to the side.
float turn_of(const Landmarks& points) {
  return std::abs(points[landmark::left_eye_outer].z - points[landmark::right_eye_outer].z) /
         eye_distance(points);
}

/// How plainly a line crosses the nose between the eyes, as the bridge of a pair of glasses does.
float bridge_strength(const cv::Mat3b& aligned) {
  const cv::Rect nose(view.from_shape()({-0.11F, -0.2F}), view.from_shape()({0.13F, 0.22F}));
  cv::Mat3f colour;
  aligned(nose).convertTo(colour, CV_32F);
  // A bridge may arch, so each column finds its own sharpest line. A wrinkle is fainter, or shorter.
  std::vector<float> lines;
  for (int x = 0; x < colour.cols; ++x) {
    double sharpest = 0;
    for (int y = 2; y < colour.rows - 2; ++y)
      sharpest = std::max(sharpest, cv::norm(2 * colour(y, x) - colour(y - 2, x) - colour(y + 2, x)));
    lines.push_back(static_cast<float>(sharpest));
  }
  std::ranges::sort(lines);
  return lines[lines.size() / 3] / static_cast<float>(cv::norm(cv::mean(colour)) / 2 + 150);
}

/// A small picture of the face without its surroundings, as a row.
cv::Mat1f likeness_of(const cv::Mat3b& picture) {
  static const cv::Mat1f share = resized(view.face_share(), {16, 16});
  cv::Mat3f small;
  resized(picture, share.size()).convertTo(small, CV_32F);
  return map_pixels([](const cv::Vec3f& colour, float weight) -> cv::Vec3f { return colour * weight; }, small,
                    share)
      .reshape(1, 1);
}

/// Chooses like faces of different people, and avoids those that are in many atoms already.
class Blender {
 public:
  explicit Blender(const std::vector<PersonsFace>& faces) : faces_(faces), uses_(2 * faces.size()) {
    for (int index = 0; index < count(); ++index) likenesses_.push_back(likeness_of(picture(index)));
  }

  int count() const { return static_cast<int>(uses_.size()); }

  /// Empty if no new blend can be made with that face.
  cv::Mat3b blend_with(int seed, int people) {
    std::vector<double> costs(count());
    for (int index = 0; index < count(); ++index) {
      costs[index] =
          people == 1 ? 0
                      : cv::norm(likenesses_.row(seed), likenesses_.row(index)) * (1 + 0.08 * uses_[index]);
    }
    std::vector<int> ranking(count());
    std::iota(ranking.begin(), ranking.end(), 0);
    std::ranges::stable_sort(ranking, {}, [&](int index) { return costs[index]; });
    std::set<int> members{seed};
    std::set<std::string> persons{person(seed)};
    for (auto next = ranking.begin(); next != ranking.end() && std::ssize(members) < people; ++next) {
      std::set<int> larger = members;
      larger.insert(*next);
      if (!made_.contains(larger) && persons.insert(person(*next)).second) members = larger;
    }
    if (std::ssize(members) < people || !made_.insert(members).second) return {};
    cv::Mat3f sum = cv::Mat3f::zeros(view.size());
    for (const int member : members) {
      cv::accumulate(picture(member), sum);
      ++uses_[member];
    }
    return cv::Mat3f(sum / people);
  }

 private:
  /// The second half of the indices are the mirror images.
  cv::Mat3b picture(int index) const {
    const cv::Mat3b& own = faces_[index % faces_.size()].picture;
    return index < std::ssize(faces_) ? own : mirror_image(own);
  }
  const std::string& person(int index) const { return faces_[index % faces_.size()].person; }

  const std::vector<PersonsFace>& faces_;
  cv::Mat1f likenesses_;
  std::vector<int> uses_;
  std::set<std::set<int>> made_;
};

}  // namespace

AlignedFace align_face(Landmarker& landmarker, const cv::Mat3b& photo) {
  cv::Mat3f colour;
  photo.convertTo(colour, CV_32F, 1.0 / 255);
  const StoredFrame frame(masked(colour, cv::Mat1b::zeros(photo.size())));
  const std::optional<Landmarks> points = main_face(landmarker, frame);
  if (!points) return {.flaw = "no face"};
  if (turn_of(*points) > 0.35F) return {.flaw = "the face is turned away"};
  const FaceWarp warp(key_points_of(*points), view);
  if (warp.step() * view.eye_distance < least_eye_distance) return {.flaw = "the face is too small"};
  const MaskedImage frontal = view_at(frame, warp.places_in_picture(), warp.step());
  if (cv::mean(known_of(frontal), view.face_share() > 0.5)[0] < 0.97)
    return {.flaw = "a part of the face is out of sight"};
  AlignedFace face;
  smooth_fill(frontal).convertTo(face.picture, CV_8U, 255);
  if (bridge_strength(face.picture) > glasses_bridge)
    return {.flaw = "glasses, or a deep line across the nose"};
  return face;
}

std::vector<cv::Mat3b> blend_atoms(const std::vector<PersonsFace>& faces, int people_per_atom, int most,
                                   const Task& task) {
  Blender blender(faces);
  const int count = std::min(most, blender.count());
  const int face_count = static_cast<int>(faces.size());
  std::vector<cv::Mat3b> atoms;
  for (int index = 0; index < count; ++index) {
    task.report({"Blending faces", index, count});
    // Every face, then an even choice of the mirror images.
    const int seed = index < face_count
                         ? index * face_count / std::min(count, face_count)
                         : face_count + (index - face_count) * face_count / (count - face_count);
    cv::Mat3b atom = blender.blend_with(seed, people_per_atom);
    if (!atom.empty()) atoms.push_back(std::move(atom));
  }
  return atoms;
}

}  // namespace revisage
