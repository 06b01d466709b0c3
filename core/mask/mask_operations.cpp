#include "core/mask/mask_operations.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/image/affine.h"

namespace revisage {
namespace {

cv::Mat1f distance_to_zero(const cv::Mat1b& image) {
  cv::Mat1f distance;
  cv::distanceTransform(image, distance, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  return distance;
}

/// Positive inside the mask, once its bounds are stretched onto `box`; the image covers `box`.
cv::Mat1f signed_distance_in(const Mask& mask, cv::Size box) {
  cv::Mat1b shape;
  cv::resize(mask.pixels, shape, box, 0, 0, cv::INTER_LINEAR);
  cv::copyMakeBorder(shape >= 128, shape, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  const cv::Mat1f distance = distance_to_zero(shape) - distance_to_zero(~shape);
  return distance(cv::Rect({1, 1}, box));
}

}  // namespace

Mask united(const Mask& a, const Mask& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  Mask both{.bounds = a.bounds | b.bounds};
  both.pixels = a.within(both.bounds);
  both.pixels(b.bounds - both.bounds.tl()) |= b.pixels;
  return both;
}

Mask subtracted(const Mask& mask, const Mask& removed) {
  if ((mask.bounds & removed.bounds).empty()) return mask;
  return Mask::from_image(mask.pixels & ~removed.within(mask.bounds), mask.bounds.tl());
}

Mask grown(const Mask& mask, int pixels, cv::Size frame) {
  if (mask.empty() || pixels == 0) return mask;
  const cv::Rect area = expanded(mask.bounds, std::max(pixels, 1)) & cv::Rect({}, frame);
  const cv::Mat1b image = mask.within(area);
  const double reach = std::abs(pixels) + 0.5;
  if (pixels > 0) return Mask::from_image(distance_to_zero(~image) < reach, area.tl());
  return Mask::from_image(distance_to_zero(image) > reach, area.tl());
}

Mask transformed(const Mask& mask, const cv::Matx23d& new_from_old, cv::Size frame) {
  if (mask.empty()) return {};
  std::vector<cv::Point2f> corners = corners_of(expanded(mask.bounds, 1));
  cv::transform(corners, corners, new_from_old);
  const cv::Rect area = cv::boundingRect(corners) & cv::Rect({}, frame);
  if (area.empty()) return {};

  cv::Matx23d local = new_from_old;
  const cv::Vec2d origin = new_from_old * cv::Vec3d(mask.bounds.x, mask.bounds.y, 1);
  local(0, 2) = origin[0] - area.x;
  local(1, 2) = origin[1] - area.y;
  cv::Mat1b image;
  cv::warpAffine(mask.pixels, image, local, area.size(), cv::INTER_LINEAR);
  return Mask::from_image(image >= 128, area.tl());
}

Mask morphed(const Mask& from, const Mask& to, double share, cv::Size frame) {
  if (from.empty() || to.empty()) return from;
  const auto between = [share](int a, int b) { return cvRound(std::lerp(a, b, share)); };
  const cv::Rect box(between(from.bounds.x, to.bounds.x), between(from.bounds.y, to.bounds.y),
                     between(from.bounds.width, to.bounds.width),
                     between(from.bounds.height, to.bounds.height));
  // Distances vary slowly, so a large shape loses little on a coarser grid.
  const cv::Size grid(std::min(box.width, 400), std::min(box.height, 400));
  cv::Mat1f distance = (1 - share) * signed_distance_in(from, grid) + share * signed_distance_in(to, grid);
  cv::resize(distance, distance, box.size(), 0, 0, cv::INTER_LINEAR);
  const cv::Rect visible = box & cv::Rect({}, frame);
  return Mask::from_image(distance(visible - box.tl()) >= 0, visible.tl());
}

void apply_feather(Patch& patch, const MaskSequence& masks, int frame, cv::Size frame_size) {
  const int feather = masks.feather();
  if (feather == 0) return;
  const cv::Rect area = expanded(patch.area, feather + 1) & cv::Rect({}, frame_size);
  const cv::Mat1f depth = distance_to_zero(masks.at(frame).within(area))(patch.area - area.tl());
  const cv::Mat1f weight = cv::min(depth / (feather + 1), 1.0);
  patch.opacity = cv::Mat1f(patch.opacity.mul(weight));
}

}  // namespace revisage
