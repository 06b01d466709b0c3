#include "core/training/fitted_truth.h"

#include <algorithm>
#include <array>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr float easing_distance = 0.1F;  // Eye distances from what is seen, over which the move sets in.
constexpr float greatest_move = 0.25F;   // Beyond it, the fit has failed and a blur is the better answer.

struct Feature {
  int landmark;
  float radius;  ///< In eye distances.
  float share;   ///< Of the way to the fit.
};
constexpr std::array<Feature, 4> features{
    {{159, 0.3F, 1}, {386, 0.3F, 1}, {4, 0.25F, 0.6F}, {landmark::upper_lip_inner, 0.36F, 0.8F}}};

float moved_share(const Landmarks& mean_shape, int index) {
  float share = 0;
  for (const Feature& feature : features) {
    const auto away = static_cast<float>(cv::norm(mean_shape[index] - mean_shape[feature.landmark]));
    share = std::max(share, feature.share * ramp(away, 1.5F * feature.radius, feature.radius));
  }
  return share;
}

/// How far each pixel of the frame is from one that some frame shows.
cv::Mat1f depth_in_the_unseen(const HoleEvidence& evidence, cv::Size size) {
  const HoleWindow& window = evidence.window;
  cv::Mat1b unseen(size, 0);
  unseen(window.area) = window.hole & (window.enlarged(known_of(evidence.borrowed.fusion.picture)) < 0.5F);
  cv::Mat1f depth;
  cv::distanceTransform(unseen, depth, cv::DIST_L2, 3);
  return depth;
}

}  // namespace

MaskedImage fitted_truth(const FaceKit& kit, Landmarker& landmarker, const HoleEvidence& evidence,
                         const MaskedImage& truth) {
  if (evidence.faces.empty()) return truth;
  const Landmarks& fitted = evidence.faces.front().face->fit.points;
  const float size = eye_distance(fitted);
  const cv::Mat1f depth = depth_in_the_unseen(evidence, truth.size());
  if (cv::norm(depth, cv::NORM_INF) < easing_distance * size / 2) return truth;

  const StoredFrame frame(truth);
  const Landmarks real = landmarker.settle(frame, crop_around(fitted, Landmarker::crop_side)).points;
  const Landmarks mean_shape = as_landmarks(kit.model.mean_shape);
  std::vector<cv::Vec2f> moves(vertex_count);
  for (int index = 0; index < landmark_count; ++index) {
    const cv::Point2f move = flat(real[index] - fitted[index]);
    const float length = std::hypot(move.x, move.y) / size;
    moves[index] = move * (moved_share(mean_shape, index) * ramp(length, 2 * greatest_move, greatest_move));
  }
  const Triangles& triangles = kit.model.chart.triangles;
  const cv::Mat2f places = map_pixels(
      [&](const cv::Vec2f& place, const cv::Vec2f& move, float inside) {
        return place + move * ramp(inside, 0, easing_distance * size);
      },
      positions_of({}, truth.size()),
      interpolate(rasterise(with_margin(fitted), triangles, truth.size()), triangles, moves, cv::Vec2f()),
      depth);
  return sharp_view_at(frame, places);
}

}  // namespace revisage
