#include "core/watermark/matte.h"

#include "core/watermark/denoise.h"
#include "core/watermark/pixel_tools.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

cv::Vec3f per_channel(const cv::Vec2f& opacity) {
  return {opacity[0], opacity[1], opacity[1]};
}

/// With the same picture on both sides, the step across the outline is nearly proportional to the strength.
Strength strength_near(const Matte& matte, const cv::Mat3f& seen, float guess) {
  std::vector<Weighted> shares;
  double total = 0;
  double squares = 1e-20;
  for (const Probe& probe : matte.probes) {
    const cv::Vec3f outside = sample_at(seen, probe.outside);
    const cv::Vec3f inside = sample_at(seen, probe.inside);
    const cv::Vec3f inner_tint = sample_at(matte.tint, probe.inside);
    const cv::Vec3f outer_tint = sample_at(matte.tint, probe.outside);
    const cv::Vec3f expected =
        inner_tint - outer_tint -
        per_channel(sample_at(matte.opacity, probe.inside)).mul(outside - guess * outer_tint) +
        per_channel(sample_at(matte.opacity, probe.outside)).mul(inside - guess * inner_tint);
    const float weight = length(expected);
    if (weight < 1e-3F) continue;
    shares.push_back({(inside - outside).dot(expected) / squared(weight), weight});
    total += weight;
    squares += squared(weight);
  }
  if (shares.empty()) return {.value = 1, .doubt = 1};
  const float value = weighted_median(shares);
  for (Weighted& share : shares) share.value = std::abs(share.value - value);
  const double independent = std::max(total * total / squares / 6, 1.0);  // Neighbours see the same picture.
  return {value, static_cast<float>(1.9 * weighted_median(std::move(shares)) / std::sqrt(independent))};
}

}  // namespace

Matte Matte::clear(cv::Size size) {
  return {.tint = cv::Mat3f::zeros(size), .opacity = cv::Mat2f::zeros(size), .noise = cv::Mat1f::zeros(size)};
}

Matte Matte::of_colour(const cv::Vec3f& colour, const cv::Mat1f& opacity) {
  Matte matte = clear(opacity.size());
  const cv::Mat1f colour_opacity = blurred(opacity, colour_blur);
  for_each_pixel(opacity.size(), [&](cv::Point pixel) {
    matte.opacity(pixel) = {opacity(pixel), colour_opacity(pixel)};
    matte.tint(pixel) = colour.mul(per_channel(matte.opacity(pixel)));
  });
  return matte;
}

cv::Mat1b Matte::support() const {
  cv::Mat1b support(size());
  for_each_pixel(size(), [&](cv::Point pixel) {
    const bool clear = tint(pixel) == cv::Vec3f() && opacity(pixel) == cv::Vec2f() && noise(pixel) == 0;
    support(pixel) = clear ? 0 : 255;
  });
  return support;
}

Matte Matte::over(const Matte& lower) const {
  Matte both = clear(size());
  for_each_pixel(size(), [&](cv::Point pixel) {
    const cv::Vec2f passed = cv::Vec2f::all(1) - opacity(pixel);
    both.tint(pixel) = tint(pixel) + per_channel(passed).mul(lower.tint(pixel));
    both.opacity(pixel) = opacity(pixel) + passed.mul(lower.opacity(pixel));
  });
  both.probes = probes;
  both.probes.insert(both.probes.end(), lower.probes.begin(), lower.probes.end());
  return both;
}

cv::Mat3f inverted(const Matte& matte, const cv::Mat3f& seen, float strength) {
  cv::Mat3f picture(seen.size());
  for_each_pixel(seen.size(), [&](cv::Point pixel) {
    const cv::Vec3f opacity = per_channel(matte.opacity(pixel));
    for (int channel = 0; channel < 3; ++channel) {
      picture(pixel)[channel] = (seen(pixel)[channel] - strength * matte.tint(pixel)[channel]) /
                                std::max(1 - strength * opacity[channel], 0.05F);
    }
  });
  return picture;
}

FrameStack inverted(const Matte& matte, const FrameStack& seen) {
  std::vector<cv::Mat3f> frames;
  frames.reserve(seen.frames.size());
  for (const cv::Mat3f& frame : seen.frames) frames.push_back(inverted(matte, frame));
  return FrameStack(std::move(frames));
}

Strength measure_strength(const Matte& matte, const cv::Mat3f& seen) {
  const Strength first = strength_near(matte, seen, 1);
  return first.value > 0.95F ? first : strength_near(matte, seen, std::max(first.value, 0.F));
}

float settled(Strength strength) {
  const float margin = std::clamp(3 * strength.doubt, 0.06F, 0.5F);
  if (strength.value >= 1 - margin) return 1;
  return strength.value <= margin ? 0 : strength.value;
}

cv::Mat3f unblend(const Matte& matte, const cv::Mat3f& seen, float strength) {
  const cv::Mat3f picture = denoised(inverted(matte, seen, strength), matte.noise * strength);
  return cv::min(cv::max(to_rgb(picture), 0), 1);
}

}  // namespace revisage
