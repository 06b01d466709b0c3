#include "core/borrow/reference_choice.h"

#include <algorithm>
#include <limits>
#include <numbers>
#include <utility>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr float same_scene_difference = 0.035F;
constexpr int probe_count = 200;
constexpr float ring_reach = 8;  // Pixels of the window.
constexpr float least_error = 2e-4F;
constexpr float far_frame_error = 4e-4F;  // What may have changed unseen inside the hole.
constexpr float worth_of_a_guess = 0.02F;
constexpr float least_gain = 0.025F;

struct Probe {
  cv::Point pixel;
  float weight = 1;
  float brightness = 0;
};

/// Evenly spread over the pixels with a weight.
std::vector<Probe> probes_of(const cv::Mat1f& weights) {
  std::vector<cv::Point> pixels;
  cv::findNonZero(weights > 0.05F, pixels);
  std::vector<Probe> probes;
  const int count = std::min(probe_count, static_cast<int>(pixels.size()));
  for (int index = 0; index < count; ++index) {
    const double scatter = std::fmod(index * std::numbers::phi, 1);
    const cv::Point pixel = pixels[static_cast<std::size_t>((index + scatter) * pixels.size() / count)];
    probes.push_back({pixel, weights(pixel)});
  }
  return probes;
}

cv::Vec2f glimpse(const FrameNotes& notes, const FaceNotes* face, cv::Point2f point) {
  if (face) {
    const cv::Point2f place = face->sketch.sketch_from_frame(point);
    if (cv::Rect2f({}, cv::Size2f(face->sketch.pixels.size()) - cv::Size2f(1, 1)).contains(place))
      return face->sketch.at(point);
  }
  return notes.scene.at(point);
}

class Judge {
 public:
  Judge(const MeshGuide& guide, const FrameNotes& target, const HoleWindow& window, const cv::Mat1f& known)
      : guide_(guide) {
    cv::Mat1b in_hole(known.size(), 0);
    const Affine window_from_area = window.frame_from_window.inverse() * Affine{.offset = window.area.tl()};
    in_hole(cv::Rect(window_from_area({0, 0}), window_from_area(cv::Point(window.area.size()))) &
            cv::Rect({}, known.size())) = 255;
    in_hole &= known < 0.99F;
    cv::Mat1f distance;
    cv::distanceTransform(~in_hole, distance, cv::DIST_L2, 3);
    inside_ = probes_of(cv::Mat1f(in_hole / 255));
    ring_ = probes_of(
        map_pixels([](float away, float seen) { return seen > 0.99F ? std::exp(-away / ring_reach) : 0; },
                   distance, known));
    for (Probe& probe : ring_) {
      const int face = guide.owners()(probe.pixel);
      const cv::Vec2f seen =
          glimpse(target, face < 0 ? nullptr : guide.faces()[face], window.frame_from_window(probe.pixel));
      probe = {probe.pixel, probe.weight * ramp(seen[1], 0.7F, 1), seen[0]};
    }
  }

  std::size_t probe_total() const { return inside_.size(); }

  /// The variance of the difference around the hole, so that a change of light costs little.
  float error_of(const Pairing& pairing) const {
    cv::Vec3f sums(0.5F, 0, 0.5F * 0.01F);  // A frame with no ring in common is taken to be poor.
    for (const Probe& probe : ring_) {
      const cv::Vec3f seen = look(pairing, probe);
      if (seen[2] >= MeshGuide::forbidden) continue;
      const float difference = seen[0] - probe.brightness;
      sums += cv::Vec3f(1, difference, difference * difference) * (probe.weight * ramp(seen[1], 0.7F, 1));
    }
    const float mean = sums[1] / sums[0];
    const float away = pairing.candidate.frames_away;
    return least_error + sums[2] / sums[0] - 0.8F * mean * mean + far_frame_error * away / (away + 8);
  }

  /// Small steps add up to drift, and a large subject is taken for the camera: standing still may fit better.
  Reference best_of(Pairing pairing) const {
    const float moving = error_of(pairing);
    const Affine motion = std::exchange(pairing.candidate.from_target, {});
    const float still = error_of(pairing);
    if (moving < still) pairing.candidate.from_target = motion;
    return {std::move(pairing), std::min(moving, still)};
  }

  bool reaches_beside_a_face() const {
    const auto is_beside = [&](const Probe& probe) { return guide_.head_share()(probe.pixel) < 0.95F; };
    return !guide_.faces().empty() && std::ranges::count_if(inside_, is_beside) > probe_count / 20;
  }

  /// For each probe in the hole, what the candidate would tell of it.
  std::vector<float> worth_of(const Reference& reference) const {
    std::vector<float> worth;
    for (const Probe& probe : inside_) {
      const cv::Vec3f seen = look(reference.pairing, probe);
      const float precision = 1e-3F / (reference.error + seen[2]);
      worth.push_back(seen[2] < MeshGuide::forbidden ? seen[1] * seen[1] * precision * precision : 0);
    }
    return worth;
  }

 private:
  /// Brightness, known, and the error from a change of shape.
  cv::Vec3f look(const Pairing& pairing, const Probe& probe) const {
    const cv::Vec3f place = guide_.follow(pairing, probe.pixel);
    const int face = guide_.owners()(probe.pixel);
    const cv::Vec2f seen = glimpse(*pairing.candidate.notes, face < 0 ? nullptr : pairing.faces[face].notes,
                                   {place[0], place[1]});
    return {seen[0], seen[1], place[2]};
  }

  const MeshGuide& guide_;
  std::vector<Probe> inside_;
  std::vector<Probe> ring_;
};

/// Each further look at a pixel is worth less than the one before.
float gain(const std::vector<float>& have, const std::vector<float>& offered) {
  float sum = 0;
  for (std::size_t index = 0; index < have.size(); ++index) sum += std::log1p(offered[index] / have[index]);
  return sum / std::max<float>(1, have.size());
}

}  // namespace

bool is_same_scene(const FrameNotes& a, const FrameNotes& b) {
  return mean_difference(a.scene.grey(), b.scene.grey()) < same_scene_difference;
}

std::vector<Candidate> candidates_among(std::span<const FrameNotes* const> notes, int target,
                                        const std::function<bool(const FrameNotes&)>& is_offered) {
  std::vector<Candidate> candidates;
  const int home = target - notes.front()->frame;
  for (const int direction : {-1, 1}) {
    Affine from_target;
    bool beyond_cut = false;
    for (int index = home + direction; index >= 0 && index < std::ssize(notes); index += direction) {
      const FrameNotes& later = *notes[std::max(index, index - direction)];
      beyond_cut = beyond_cut || later.starts_shot;
      from_target =
          (direction < 0 ? later.previous_from_frame : later.previous_from_frame.inverse()) * from_target;
      if (!is_offered(*notes[index]) || (beyond_cut && !is_same_scene(*notes[home], *notes[index]))) continue;
      candidates.push_back(
          {notes[index], beyond_cut ? Affine() : from_target, std::abs(index - home), false, beyond_cut});
    }
  }
  return candidates;
}

std::vector<Reference> choose_references(const MeshGuide& guide, const FrameNotes& target,
                                         const HoleWindow& window, const cv::Mat1f& known,
                                         std::span<const Candidate> candidates, int count) {
  const Judge judge(guide, target, window, known);
  struct Offer {
    Reference reference;
    std::vector<float> worth;
    float gain = std::numeric_limits<float>::infinity();
  };
  std::vector<Reference> chosen;
  std::vector<Offer> offers;
  const bool beside_a_face = judge.reaches_beside_a_face();
  for (const Candidate& candidate : candidates) {
    const Reference whole = judge.best_of(guide.pair_with(candidate));
    if (candidate.pinned) {
      chosen.push_back(whole);
      continue;
    }
    offers.push_back({whole, judge.worth_of(whole)});
    if (!beside_a_face) continue;
    const Reference background = judge.best_of({.candidate = candidate,
                                                .faces = std::vector<Pairing::Face>(guide.faces().size()),
                                                .is_background = true});
    offers.push_back({background, judge.worth_of(background)});
  }

  // A gain can only fall as others are chosen, so only the leader's needs to be brought up to date.
  std::vector<float> have(judge.probe_total(), worth_of_a_guess);
  while (!offers.empty() && std::ssize(chosen) < count) {
    const auto leader = std::ranges::max_element(offers, {}, &Offer::gain);
    const float before = std::exchange(leader->gain, gain(have, leader->worth));
    if (leader->gain < before) continue;
    if (leader->gain < least_gain) break;
    std::ranges::transform(have, leader->worth, have.begin(), std::plus());
    chosen.push_back(std::move(leader->reference));
    offers.erase(leader);
  }
  return chosen;
}

}  // namespace revisage
