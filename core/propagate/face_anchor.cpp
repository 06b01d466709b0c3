#include "core/propagate/face_anchor.h"

#include <algorithm>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "core/propagate/match.h"

namespace revisage {
namespace {

constexpr double recognised_above = 0.6;

/// What is masked is likely to hide the face, so the tracker is not shown it.
class FrameWithHole final : public MaskedFrame {
 public:
  FrameWithHole(VideoFrame frame, Mask hole) : frame_(std::move(frame)), hole_(std::move(hole)) {}

  cv::Size size() const override { return frame_.size(); }
  MaskedImage read(cv::Rect area, int shrink) const override {
    return resized(masked(frame_.colour(area), hole_.within(area)), area.size() / shrink);
  }

 private:
  VideoFrame frame_;
  Mask hole_;
};

/// A turn of the head moves parts of the face by up to this much from where a flat map puts them.
int slack_for(const Landmarks& points) {
  return cvCeil(eye_distance(points) / 2);
}

}  // namespace

FaceAnchor::FaceAnchor(std::shared_ptr<const FaceKit> kit, const VideoFrame& keyframe, Mask shape)
    : kit_(std::move(kit)),
      landmarker_(kit_->landmark_files),
      shape_(std::move(shape)),
      latest_(shape_),
      frame_size_(keyframe.size()) {
  const FrameWithHole frame(keyframe, shape_);
  std::vector<Sighting> faces = landmarker_.find_faces(frame, shape_.bounds);
  const auto common_area = [this](const Sighting& face) {
    return (cv::Rect(bounds_of(with_margin(face.points))) & shape_.bounds).area();
  };
  std::optional<Observation> seen;
  if (const auto best = std::ranges::max_element(faces, {}, common_area);
      best != faces.end() && common_area(*best) > 0) {
    seen = follower_.emplace(*kit_, landmarker_, best->points).follow(frame);
  }
  if (!seen) throw Error("There is no face under the mask on its keyframe, so it cannot stick to one.");
  key_points_ = seen->points;
  std::vector<cv::Vec2f> places;
  for (const cv::Point3f& vertex : with_margin(key_points_)) places.emplace_back(flat(vertex));
  key_from_uv_ = kit_->uv.spread(places);
  const cv::Rect surroundings = expanded(shape_.bounds, slack_for(key_points_));
  key_picture_ = grey_picture(keyframe, working_size_for(frame_size_, surroundings));
}

std::optional<Mask> FaceAnchor::follow(const VideoFrame& frame) {
  const std::optional<Observation> seen = follower_->follow(FrameWithHole(frame, latest_));
  if (!seen) return {};
  const Warp guess = through_mesh(seen->points);
  if (guess.window.empty()) return {};
  latest_ = Mask::from_image(mask_at(shape_, refined(guess, frame)(grid_of(guess.window)), frame_size_),
                             guess.window.tl());
  return latest_;
}

Warp FaceAnchor::through_mesh(const Landmarks& points) const {
  const Affine key_from_frame = Affine::fitted(points, key_points_);
  const Affine frame_from_key = key_from_frame.inverse();
  std::vector<cv::Point2f> corners = corners_of(shape_.bounds);
  for (cv::Point2f& corner : corners) corner = frame_from_key(corner);
  const int slack = slack_for(points);
  const cv::Rect area = expanded(cv::boundingRect(corners), slack) & cv::Rect({}, frame_size_);
  if (area.empty()) return {};

  const cv::Mat2f uv = kit_->uv.uv_positions(mapped(points, {.offset = -area.tl()}), area.size());
  const cv::Rect2f chart(1, 1, key_from_uv_.cols - 3, key_from_uv_.rows - 3);
  const cv::Mat2f offset = map_pixels(
      [&](const cv::Vec2f& on_chart, const cv::Vec2f& in_frame) {
        const cv::Vec2f bend = sample(key_from_uv_, on_chart) - cv::Vec2f(key_from_frame(in_frame));
        // Past the mesh, and at its rim, the mask moves with the head as a whole.
        return chart.contains(cv::Point2f(on_chart)) && cv::norm(bend) < slack ? bend : cv::Vec2f();
      },
      uv, grid_of(area));
  return {key_from_frame, area, offset};
}

/// Landmarks jitter, and most where they are hidden. The skin around the mask says by how much.
Warp FaceAnchor::refined(const Warp& key_from_frame, const VideoFrame& frame) const {
  const Warp frame_from_working{.affine = Affine::onto(cv::Rect({}, frame_size_), key_picture_.size())};
  const Warp working_from_frame{.affine = frame_from_working.affine.inverse()};
  const cv::Rect area = key_from_frame.window;
  const cv::Rect window(working_from_frame.affine(area.tl()), working_from_frame.affine(area.br()));
  if (window.empty()) return key_from_frame;
  const cv::Mat2f grid = grid_of(window);
  const cv::Mat2f key_positions = key_from_frame(frame_from_working(grid));
  const cv::Mat1b hidden = mask_at(shape_, key_positions, frame_size_);
  cv::Mat1b around;
  cv::dilate(hidden, around, cv::Mat1b::ones(29, 29));
  const Match found =
      match(grey_at(grey_picture(frame, key_picture_.size()), grid),
            grey_at(key_picture_, working_from_frame(key_positions)), around & ~hidden, window);
  if (found.agreement < recognised_above) return key_from_frame;
  return key_from_frame.after(
      frame_from_working.after(found.correction.after(working_from_frame, area), area), area);
}

}  // namespace revisage
