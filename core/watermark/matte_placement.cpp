#include "core/watermark/matte_placement.h"

#include <opencv2/imgproc.hpp>

#include "core/watermark/mark_pattern.h"
#include "core/watermark/pixel_tools.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

/// Pixel (x, y) goes to scale * (x + 0.5, y + 0.5) - 0.5 + shift, in an image of `size`.
Overlay moved(const Overlay& overlay, float scale, cv::Point2f shift, cv::Size size) {
  const cv::Point2f offset = shift + cv::Point2f(scale - 1, scale - 1) / 2;
  const auto image = [&](const cv::Mat& source) {
    cv::Mat result;
    cv::warpAffine(scale < 0.9F ? blurred(source, 0.35 / scale) : source, result,
                   cv::Matx23d(scale, 0, offset.x, 0, scale, offset.y), size);
    return result;
  };
  Overlay result{
      .matte = {image(overlay.matte.tint), image(overlay.matte.opacity), image(overlay.matte.noise)},
      .hole = image(overlay.hole) > 0};
  for (const Probe& probe : overlay.matte.probes) {
    const Probe placed{probe.outside * scale + offset, probe.inside * scale + offset};
    if (cv::Rect2f({}, cv::Size2f(size)).contains(placed.outside)) result.matte.probes.push_back(placed);
  }
  return result;
}

/// How strongly the frames show the overlay, if they do at all.
float strength_at_best(const Overlay& overlay, const FrameStack& stack) {
  if (overlay.matte.probes.empty()) return 0;
  std::vector<float> strengths(stack.frames.size());
  std::ranges::transform(stack.frames, strengths.begin(),
                         [&](const cv::Mat3f& frame) { return overlay.strength_in(frame); });
  return quantile(strengths, 0.9);
}

}  // namespace

std::optional<Overlay> place_matte(const SavedMatte& saved, const FrameStack& stack, cv::Point origin,
                                   cv::Size frame) {
  const float frame_scale = static_cast<float>(frame.height) / static_cast<float>(saved.frame.height);
  std::optional<Overlay> best;
  float best_score = 0.25F;
  for (const float scale : frame_scale == 1 ? std::vector{1.F} : std::vector{1.F, frame_scale}) {
    const cv::Size size = cv::Size2f(saved.overlay.hole.size()) * scale;
    if (size.empty() || size.width > 2 * frame.width || size.height > 2 * frame.height) continue;
    const cv::Mat1f opacity = channel_of(moved(saved.overlay, scale, {}, size).matte.opacity, 0);
    const MarkPattern pattern(opacity, cv::Mat1b(size, 255));
    // The saved area may be larger than this one, as the mask that it came from may have been looser.
    cv::Mat1f grey;
    cv::copyMakeBorder(channel_of(stack.mean, 0), grey, size.height / 2 + 1, size.height / 2 + 1,
                       size.width / 2 + 1, size.width / 2 + 1, cv::BORDER_REPLICATE);
    const MarkSighting sighting = pattern.best_in(grey);
    if (sighting.score <= best_score) continue;
    best_score = sighting.score;
    cv::Point2f shift = sighting.origin - cv::Point(size.width / 2 + 1, size.height / 2 + 1);
    // The same place in a scaled frame is known to a fraction of a pixel.
    const cv::Point2f same_place = cv::Point2f(saved.origin) * scale - cv::Point2f(origin);
    if (cv::norm(same_place - shift) < 0.95) shift = same_place;
    best = moved(saved.overlay, scale, shift, stack.size());
  }
  if (best && strength_at_best(*best, stack) < 0.5F) return std::nullopt;
  return best;
}

cv::Mat3b picture_of(const Overlay& overlay) {
  cv::Mat3b picture(overlay.hole.size());
  for_each_pixel(picture.size(), [&](cv::Point pixel) {
    cv::Vec3f colour((pixel.x / 8 + pixel.y / 8) % 2 == 0 ? 0.35F : 0.55F, 0, 0);
    if (!overlay.matte.empty())
      colour = overlay.matte.tint(pixel) + (1 - overlay.matte.opacity(pixel)[0]) * colour;
    picture(pixel) =
        overlay.hole(pixel) != 0 ? cv::Vec3b(255, 0, 255) : cv::Vec3b(rgb_from_ycc * colour * 255);
  });
  return picture;
}

}  // namespace revisage
