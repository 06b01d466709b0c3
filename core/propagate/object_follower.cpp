#include "core/propagate/object_follower.h"

#include <utility>

#include <opencv2/imgproc.hpp>

#include "core/image/pixels.h"
#include "core/propagate/match.h"

namespace revisage {
namespace {

constexpr double lost_below = 0.6;  // The share of the target that must pass both checks.
constexpr double unchanged_above = 0.85;
constexpr int smallest_area = 6;

}  // namespace

ObjectFollower::ObjectFollower(const VideoFrame& keyframe, Mask shape)
    : shape_(std::move(shape)),
      frame_size_(keyframe.size()),
      working_size_(working_size_for(frame_size_, shape_.bounds)),
      frame_from_working_(Affine::onto(cv::Rect({}, frame_size_), working_size_)),
      key_picture_(grey_picture(keyframe, working_size_)),
      picture_(key_picture_),
      mask_(Mask::from_image(shape_at(grid_of({{}, working_size_})))) {}

std::optional<Mask> ObjectFollower::follow(const VideoFrame& frame) {
  if (mask_.area() < smallest_area) return {};
  const cv::Mat1f next = grey_picture(frame, working_size_);
  velocity_ = find_shift(next);
  const int margin = 12 + std::max(mask_.bounds.width, mask_.bounds.height) / 8;
  const cv::Rect window = expanded(mask_.bounds + velocity_, margin);
  const cv::Mat2f grid = grid_of(window);
  const cv::Mat2f seen = grey_at(next, grid);

  const Warp previous_from_next{.affine = {.offset = -velocity_}};
  const Match step =
      match(seen, grey_at(picture_, previous_from_next(grid)), mask_.within(window - velocity_), window);
  if (step.agreement < lost_below) return {};
  key_from_current_ = key_from_current_.after(previous_from_next.after(step.correction, window), window);

  const cv::Mat2f key_positions = key_from_current_(grid);
  const Match anchor = match(seen, grey_at(key_picture_, key_positions), shape_at(key_positions), window);
  if (anchor.agreement > unchanged_above)
    key_from_current_ = key_from_current_.after(anchor.correction, window);

  const cv::Rect visible = window & cv::Rect({}, working_size_);
  if (visible.empty()) return {};
  mask_ = Mask::from_image(shape_at(key_from_current_(grid_of(visible))), visible.tl());
  picture_ = next;
  if (mask_.empty()) return {};
  return full_size_mask();
}

/// Flow reaches only a small part of the target's size, so fast motion is first found by search.
cv::Point ObjectFollower::find_shift(const cv::Mat1f& next) const {
  const int reach = 24 + std::min(mask_.bounds.width, mask_.bounds.height) / 4;
  const cv::Rect searched = expanded(mask_.bounds + velocity_, reach);
  cv::Mat1f area;
  cv::remap(next, area, grid_of(searched), {}, cv::INTER_NEAREST, cv::BORDER_REPLICATE);
  const cv::Mat1f weights =
      core_weights(mask_.within(expanded(mask_.bounds, 1)))(cv::Rect({1, 1}, mask_.bounds.size()));
  cv::Mat1f costs;
  cv::matchTemplate(area, picture_(mask_.bounds), costs, cv::TM_SQDIFF, weights);
  // Among places that fit alike, the target keeps to its course.
  const auto total = static_cast<float>(weights.dot(weights));
  costs = map_pixels([&](float cost, const cv::Vec2f& off) { return cost / total + 2e-6F * off.dot(off); },
                     costs, grid_of({{-reach, -reach}, costs.size()}));
  cv::Point best;
  cv::minMaxLoc(costs, nullptr, nullptr, &best);
  return velocity_ + best - cv::Point(reach, reach);
}

cv::Mat1b ObjectFollower::shape_at(const cv::Mat2f& key_positions) const {
  return mask_at(shape_, Warp{.affine = frame_from_working_}(key_positions), frame_size_);
}

Mask ObjectFollower::full_size_mask() const {
  const cv::Rect around = expanded(mask_.bounds, 2);
  const cv::Rect area = cv::Rect(frame_from_working_(around.tl()), frame_from_working_(around.br())) &
                        cv::Rect({}, frame_size_);
  const Warp working_from_frame{.affine = frame_from_working_.inverse()};
  return Mask::from_image(shape_at(key_from_current_(working_from_frame(grid_of(area)))), area.tl());
}

}  // namespace revisage
