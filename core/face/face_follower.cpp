#include "core/face/face_follower.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "core/image/flow.h"

namespace revisage {
namespace {

const cv::Size crop_size(Landmarker::crop_side, Landmarker::crop_side);
const cv::Size glimpse_size = crop_size / 2;
constexpr int most_passes = 3;
constexpr float settled_motion = 0.03F;  // Eye distances.
constexpr float least_presence = 0.5F;
constexpr float most_hidden = 0.92F;
constexpr float smallest_eye_distance = 8;
constexpr int frames_between_refits = 12;

float mean_motion(const Landmarks& from, const Landmarks& to) {
  double sum = 0;
  for (int index = 0; index < landmark_count; ++index) sum += cv::norm(flat(to[index] - from[index]));
  return static_cast<float>(sum) / (landmark_count * eye_distance(to));
}

Observation observe(const Landmarks& points, const MaskedImage& crop, const Affine& frame_from_crop) {
  cv::Mat1f clear;
  cv::blur(known_of(crop), clear, {7, 7});
  const Affine crop_from_frame = frame_from_crop.inverse();
  Observation observation{points};
  std::ranges::transform(points, observation.seen.begin(), [&](const cv::Point3f& point) {
    return ramp(sample(clear, crop_from_frame(flat(point))), 0.3F, 0.99F);
  });
  return observation;
}

}  // namespace

FaceFollower::FaceFollower(const FaceKit& kit, Landmarker& landmarker, Landmarks start)
    : kit_(&kit), landmarker_(&landmarker), fit_{.points = std::move(start)} {}

/// Moves the fit by the flow of what is in sight, so that the hole is closed in the right place from the
/// start.
void FaceFollower::carry_to(const MaskedFrame& frame) {
  const cv::Mat2f now = grey_of(view_of(frame, frame_from_glimpse_, glimpse_size));
  const cv::Mat2f flow = FlowSource(glimpse_, {.smoothness = 0.4F}).flow_to(now);
  const cv::Mat1f clear = map_pixels([](const cv::Vec2f& pixel) { return pixel[1]; }, now);
  const Affine glimpse_from_frame = frame_from_glimpse_.inverse();
  Observation moved{fit_.points};
  for (int index = 0; index < landmark_count; ++index) {
    const cv::Point2f from = glimpse_from_frame(flat(fit_.points[index]));
    const cv::Point2f to = from + cv::Point2f(sample(flow, from));
    moved.points[index] += cv::Point3f(frame_from_glimpse_(to) - frame_from_glimpse_(from));
    moved.seen[index] = std::max(0.1F, sample(clear, to));
  }
  fit_ = fit_shape(kit_->model, std::move(moved), fit_.coefficients, false);
}

std::optional<Observation> FaceFollower::follow(const MaskedFrame& frame) {
  if (frames_ > 0) carry_to(frame);
  for (int pass = 1;; ++pass) {
    const Affine frame_from_crop = crop_around(fit_.points, Landmarker::crop_side);
    const MaskedImage crop = view_of(frame, frame_from_crop, crop_size);
    if (frames_ == 0) {
      if (pass == 1) fit_ = fit_shape(kit_->model, observe(fit_.points, crop, frame_from_crop), {}, true);
      seen_texture_.release();
      remember(crop, frame_from_crop, 1);
    }
    const cv::Mat3f filled = completed(crop, frame_from_crop);
    const Sighting sighting = landmarker_->locate(filled, frame_from_crop);
    if (!(eye_distance(sighting.points) > smallest_eye_distance)) return std::nullopt;
    Observation observation = observe(sighting.points, crop, frame_from_crop);
    const Landmarks before = fit_.points;
    fit_ = fit_shape(kit_->model, observation, fit_.coefficients, frames_ % frames_between_refits == 0);
    if (pass < most_passes && mean_motion(before, fit_.points) > settled_motion) continue;
    if (sighting.presence < least_presence || fit_.hidden > most_hidden) return std::nullopt;
    remember(crop, frame_from_crop, 0.5F);
    frame_from_glimpse_ = frame_from_crop * Affine::onto({{}, cv::Size2f(crop_size)}, glimpse_size);
    glimpse_ = grey_of(wholly_known(resized(filled, glimpse_size)));
    ++frames_;
    return observation;
  }
}

cv::Mat3f FaceFollower::completed(const MaskedImage& crop, const Affine& frame_from_crop) const {
  if (cv::mean(crop)[3] > 0.9999) return colour_of(crop);
  const MaskedImage texture = wholly_known(seamless_fill(seen_texture_, model_texture_));
  const MaskedImage face =
      kit_->uv.render(texture, mapped(fit_.points, frame_from_crop.inverse()), crop_size);
  return smooth_fill(over(crop, face));
}

void FaceFollower::remember(const MaskedImage& crop, const Affine& frame_from_crop, float rate) {
  latest_texture_ =
      kit_->uv.unwrap(StoredFrame(crop), mapped(fit_.points, frame_from_crop.inverse())).texture;
  const auto blend = [&](const cv::Vec4f& old, const cv::Vec4f& fresh) {
    const float share = 1 - (1 - rate) * old[3];
    return old * (1 - share * fresh[3]) + fresh * share;
  };
  seen_texture_ = seen_texture_.empty() ? latest_texture_ : map_pixels(blend, seen_texture_, latest_texture_);
  if (frames_ % frames_between_refits != 0) return;
  kit_->appearance.fit_texture_and_light(seen_texture_, fit_.coefficients);
  model_texture_ = kit_->appearance.synthesise(fit_.coefficients);
}

}  // namespace revisage
