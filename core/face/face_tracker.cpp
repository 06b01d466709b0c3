#include "core/face/face_tracker.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/face/face_follower.h"

namespace revisage {
namespace {

constexpr int frames_between_searches = 24;
constexpr int frames_between_glances = 4;  // While there is no face, at the largest size only.
constexpr float same_face_overlap = 0.4F;
constexpr float placed_landmark_weight = 200;
const cv::Size kept_texture_size(32, 32);

struct Sighted {
  Observation observation;
  MaskedImage texture;
};
using Trail = std::map<int, Sighted>;

bool is_at(const Trail& trail, int frame, const cv::Rect2f& box) {
  const auto found = trail.find(frame);
  return found != trail.end() &&
         overlap(bounds_of(found->second.observation.points), box) > same_face_overlap;
}

class Tracker {
 public:
  Tracker(const FaceKit& kit, Landmarker& landmarker, const Footage& footage, FrameRange frames,
          const Task& task)
      : kit_(kit), landmarker_(landmarker), footage_(footage), frames_(frames), task_(task) {}

  void add_by_hand(const FaceCorrection& correction) {
    const cv::Rect2f box = correction.face;
    const cv::Size crop(Landmarker::crop_side, Landmarker::crop_side);
    const Affine frame_from_crop = Affine::around(
        (box.tl() + box.br()) / 2, 1.5F * std::max(box.width, box.height) / crop.width, 0, crop);
    const Landmarks points =
        landmarker_.settle(*footage_.frame(correction.frame, task_), frame_from_crop).points;
    if (is_tracked(correction.frame, points)) return;
    if (!start_trail(correction.frame, points)) trails_.push_back({{correction.frame, {{points}, {}}}});
  }

  void search(cv::Rect near) {
    for (int frame = frames_.first; frame <= frames_.last; ++frame) {
      const int faces = faces_in(frame);
      const int age = frame - frames_.first;
      const bool thorough = age % frames_between_searches == 0 || faces < faces_in(frame - 1);
      if (!thorough && (faces > 0 || age % frames_between_glances != 0)) continue;
      for (const Sighting& face :
           landmarker_.find_faces(*footage_.frame(frame, task_), near, thorough ? 3 : 1)) {
        if (!is_tracked(frame, face.points)) start_trail(frame, face.points);
      }
    }
  }

  std::vector<Trail> take_trails() { return std::move(trails_); }

 private:
  int faces_in(int frame) const {
    return static_cast<int>(
        std::ranges::count_if(trails_, [&](const Trail& trail) { return trail.contains(frame); }));
  }

  bool is_tracked(int frame, const Landmarks& points) const {
    return std::ranges::any_of(trails_,
                               [&](const Trail& trail) { return is_at(trail, frame, bounds_of(points)); });
  }

  bool start_trail(int frame, const Landmarks& points) {
    FaceFollower forward(kit_, landmarker_, points);
    Trail trail;
    if (!extend(trail, forward, frame)) return false;
    FaceFollower backward = forward;
    for (int next = frame + 1; extend(trail, forward, next);) ++next;
    for (int next = frame - 1; extend(trail, backward, next);) --next;
    trails_.push_back(std::move(trail));
    return true;
  }

  bool extend(Trail& trail, FaceFollower& follower, int frame) {
    if (!frames_.contains(frame)) return false;
    task_.throw_if_stopped();
    auto observation = follower.follow(*footage_.frame(frame, task_));
    if (!observation || is_tracked(frame, observation->points)) return false;
    trail[frame] = {std::move(*observation), resized(follower.latest_texture(), kept_texture_size)};
    return true;
  }

  const FaceKit& kit_;
  Landmarker& landmarker_;
  const Footage& footage_;
  FrameRange frames_;
  const Task& task_;
  std::vector<Trail> trails_;
};

/// A false face tends to stay put, so its removal also holds for a track that the frame is not part of.
bool is_removed(const Trail& trail, const FaceCorrection& correction) {
  if (correction.kind != FaceCorrection::Kind::remove_face) return false;
  return is_at(trail, std::clamp(correction.frame, trail.begin()->first, trail.rbegin()->first),
               correction.face);
}

void place_landmark(Trail& trail, const FaceCorrection& correction) {
  if (correction.kind != FaceCorrection::Kind::move_landmark || correction.landmark < 0 ||
      correction.landmark >= landmark_count || !is_at(trail, correction.frame, correction.face)) {
    return;
  }
  auto& [points, seen] = trail[correction.frame].observation;
  const cv::Point3f old_place = points[correction.landmark];
  const cv::Point3f move(correction.position - flat(old_place));
  const float reach = 0.08F * eye_distance(points) + static_cast<float>(cv::norm(move));
  for (int index = 0; index < landmark_count; ++index) {  // Its neighbours go along, or the mesh would fold.
    const cv::Point3f apart = points[index] - old_place;
    if (seen[index] <= 1) points[index] += move * std::exp(-apart.dot(apart) / (reach * reach));
  }
  points[correction.landmark] = old_place + move;
  seen[correction.landmark] = placed_landmark_weight;
}

FaceTrack fitted(const FaceKit& kit, const Trail& trail) {
  std::vector<Observation> observations;
  MaskedImage total = MaskedImage::zeros(kept_texture_size);
  for (const auto& [observation, texture] : trail | std::views::values) {
    observations.push_back(observation);
    if (!texture.empty()) total += texture;
  }
  FaceCoefficients person;
  kit.appearance.fit_texture_and_light(
      map_pixels([](const cv::Vec4f& sum) { return sum / std::max(sum[3], 1.0F); }, total), person);

  FaceTrack track{trail.begin()->first, fit_track(kit.model, std::move(observations))};
  for (const auto& [frame, sighted] : trail) {
    FaceCoefficients& coefficients = track.fits[frame - track.first].coefficients;
    coefficients.texture = person.texture;
    kit.appearance.fit_light(sighted.texture.empty() ? total : sighted.texture, coefficients);
  }
  return track;
}

}  // namespace

std::vector<FaceTrack> track_faces(const FaceKit& kit, Landmarker& landmarker, const Footage& footage,
                                   FrameRange frames, cv::Rect near,
                                   const std::vector<FaceCorrection>& corrections, const Task& task) {
  Tracker tracker(kit, landmarker, footage, frames, task);
  for (const FaceCorrection& correction : corrections) {
    if (correction.kind == FaceCorrection::Kind::add_face && frames.contains(correction.frame) &&
        !correction.face.empty()) {
      tracker.add_by_hand(correction);
    }
  }
  if (!near.empty()) tracker.search(near);

  std::vector<FaceTrack> tracks;
  for (Trail& trail : tracker.take_trails()) {
    if (std::ranges::any_of(corrections,
                            [&](const auto& correction) { return is_removed(trail, correction); }))
      continue;
    for (const FaceCorrection& correction : corrections) place_landmark(trail, correction);
    tracks.push_back(fitted(kit, trail));
  }
  return tracks;
}

}  // namespace revisage
