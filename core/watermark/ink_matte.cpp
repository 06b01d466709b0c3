#include "core/watermark/ink_matte.h"

#include <array>

#include "core/numeric/grid_solver.h"
#include "core/watermark/pixel_tools.h"
#include "core/watermark/rim.h"
#include "core/watermark/shadow.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

/// The Gaussian that gives an edge the ink's width.
float softness_of(const Ink& ink) {
  return std::sqrt(std::max(squared(ink.edge_width) / 6.3F - 0.7F, 0.25F));
}

std::vector<Probe> probes_along(const InkShape& shape, float inner_reach, float outer_reach) {
  std::vector<Probe> probes;
  for (const OutlinePoint& point : outline_of(shape.pixels)) {
    if (point.room_outside < std::min(outer_reach, 1.5F)) continue;
    probes.push_back({.outside = point.position + point.outward * std::min(outer_reach, point.room_outside),
                      .inside = point.position - point.outward * std::min(inner_reach, point.room_inside)});
  }
  return thinned(probes, 800);
}

Matte plain_matte(const InkShape& shape) {
  const Ink& ink = shape.ink;
  cv::Mat1f coverage = blurred(as_weights(shape.pixels), softness_of(ink));
  for_each_pixel(coverage.size(), [&](cv::Point pixel) { coverage(pixel) *= ink.amount_at(pixel); });
  return Matte::of_colour(ink.tint / std::max(ink.opacity, 1e-3F), cv::Mat1f(coverage * ink.opacity));
}

/// The stack's mean picture as it would be without the overlay.
cv::Mat3f mean_beneath(const FrameStack& stack, const InkShape& shape, const Rim& rim, const Matte& plain) {
  const cv::Mat3f rough = inverted(plain, stack.mean);
  const cv::Mat3f smooth = blurred(rough, 1.5);
  std::vector<cv::Mat1f> channels;
  cv::split(rough, channels);
  for (int channel = 0; channel < 3; ++channel) {
    const cv::Mat1f change(shape.ink.tint[channel] - shape.ink.opacity * channel_of(smooth, channel));
    const float width = 2 * softness_of(shape.ink) + (channel == 0 ? 0.3F : 1.5F);
    channels[channel] += rim_correction(
        rim, {channels[channel], channel_of(smooth, channel), change / (1 - shape.ink.opacity / 2), width});
  }
  cv::Mat3f picture;
  cv::merge(channels, picture);
  return picture;
}

/// Explains the difference between the two mean pictures as more or less ink, or else as a shadow.
cv::Mat1f implied_opacity(const cv::Mat3f& seen, const cv::Mat3f& beneath, const Ink& ink, const Rim& rim,
                          const Matte& plain) {
  cv::Mat1f opacity = channel_of(plain.opacity, 0);
  for_each_pixel(opacity.size(), [&](cv::Point pixel) {
    if (rim.classes(pixel) < 0) return;
    const float picture = beneath(pixel)[0];
    const float change = ink.tint[0] - ink.opacity * picture;
    float rest = seen(pixel)[0] - plain.tint(pixel)[0] - (1 - opacity(pixel)) * picture;
    const float coverage = opacity(pixel) / std::max(ink.opacity, 0.01F);
    const float freedom = std::exp(-squared(rim.distance(pixel) / (1 + 2 * softness_of(ink))));
    const float more = std::clamp(freedom * rest * change / (freedom * squared(change) + squared(0.02F)),
                                  -coverage, std::max(ink.amount_at(pixel) - coverage, 0.F));
    rest -= more * change;
    const float shade = std::abs(rest) / ((rest < 0 ? picture : 1 - picture) + 0.05F);
    opacity(pixel) += more * ink.opacity + std::clamp(shade - 0.02F, 0.F, 0.8F) * (1 - opacity(pixel));
  });
  return opacity;
}

/// Where the picture changes over time, neighbours should change by equal amounts once unblended.
/// Returns the factors on the share of light passed that come closest to this.
cv::Mat1f contrast_correction(const FrameStack& stack, const cv::Mat1f& opacity, const Rim& rim) {
  const cv::Mat1f mean = channel_of(stack.mean, 0);
  cv::Mat1f variance(stack.size(), squared(0.003F));
  PixelPairs<float> disagreement{cv::Mat1f::zeros(stack.size()), cv::Mat1f::zeros(stack.size())};
  for (const cv::Mat3f& frame : stack.frames) {
    const cv::Mat1f change((channel_of(frame, 0) - mean) / (1 - opacity));
    variance += change.mul(change) / stack.count();
    const PixelPairs<float> steps = steps_of(change);
    for (int axis = 0; axis < 2; ++axis)
      disagreement.along(axis) += steps.along(axis).mul(steps.along(axis)) / stack.count();
  }
  cv::Mat1f level;
  cv::log(variance, level);
  PixelPairs<float> links;
  for (int axis = 0; axis < 2; ++axis) {
    links.along(axis) = variance / (blurred(disagreement.along(axis), 1) + squared(0.01F));
  }
  cv::Mat1f anchors(stack.size());
  for_each_pixel(stack.size(), [&](cv::Point pixel) {
    anchors(pixel) = 2 * std::exp(std::min(squared((rim.distance(pixel) - 0.5F) / 2), 8.F));
  });
  cv::Mat1f factors;
  cv::exp(
      GridSolver(links, anchors).solve(cv::Mat1f::zeros(stack.size()), steps_of(cv::Mat1f(level / 2)), 2e-3F),
      factors);
  factors.setTo(1, rim.classes < 0);
  return factors;
}

Matte matte_with_rim(const FrameStack& stack, const InkShape& shape) {
  const Rim rim(shape.pixels);
  const Matte plain = plain_matte(shape);
  const cv::Mat3f beneath = mean_beneath(stack, shape, rim, plain);
  cv::Mat1f opacity = implied_opacity(stack.mean, beneath, shape.ink, rim, plain);
  const double most = std::clamp(cv::norm(channel_of(plain.opacity, 0), cv::NORM_INF) + 0.03, 0.65, 0.95);
  opacity = cv::min(opacity, most);
  opacity = cv::min(cv::max(1 - (1 - opacity).mul(contrast_correction(stack, opacity, rim)), 0), most);
  const cv::Mat1f colour_opacity = blurred(opacity, colour_blur);

  Matte matte = Matte::clear(stack.size());
  for_each_pixel(stack.size(), [&](cv::Point pixel) {
    if (rim.classes(pixel) < 0) return;
    matte.opacity(pixel) = {opacity(pixel), colour_opacity(pixel)};
    const cv::Vec3f passed(1 - opacity(pixel), 1 - colour_opacity(pixel), 1 - colour_opacity(pixel));
    matte.tint(pixel) = stack.mean(pixel) - passed.mul(beneath(pixel));
  });
  const float reach = 1 + 2 * softness_of(shape.ink);
  matte.probes = probes_along(shape, reach, reach);
  return matte;
}

}  // namespace

Ink refit_ink(const FrameStack& stack, const InkShape& shape) {
  const float reach = 1 + 2 * softness_of(shape.ink);
  return fit_ink(stack, probes_along(shape, reach + 0.5F, reach + 1), shape.ink);
}

Matte estimate_matte(const FrameStack& stack, InkShape shape, const Task& task) {
  const std::optional<Matte> shadow = find_shadow(stack.mean, shape.pixels, 2.2F * softness_of(shape.ink));
  task.throw_if_stopped();
  const FrameStack lit = shadow ? inverted(*shadow, stack) : stack;
  shape.ink = refit_ink(lit, shape);
  task.throw_if_stopped();
  const Matte matte = matte_with_rim(lit, shape);
  task.throw_if_stopped();
  return shadow ? shadow->over(matte) : matte;
}

cv::Mat1f estimate_noise(const FrameStack& stack, const Matte& matte, const cv::Mat1b& shape) {
  const cv::Mat3f mean = inverted(matte, stack.mean);
  cv::Mat1f energy = cv::Mat1f::zeros(stack.size());
  const std::vector<cv::Mat3f> frames = thinned(stack.frames, 8);
  for (const cv::Mat3f& frame : frames) {
    const cv::Mat1f change = channel_of(inverted(matte, frame) - mean, 0);
    const cv::Mat1f detail(change - blurred(change, 1));
    energy += detail.mul(detail) / static_cast<double>(frames.size());
  }
  // Fine detail that comes and goes is ringing, as far as there is more of it than away from the overlay.
  const Rim rim(shape);
  const auto ring_of = [&](cv::Point pixel) { return rim.classes(pixel) / Rim::directions; };
  constexpr int clean_ring = Rim::inner_rings + 6;
  std::array<std::vector<float>, clean_ring + 1> energies;
  for_each_pixel(stack.size(), [&](cv::Point pixel) {
    if (rim.classes(pixel) >= 0) energies[std::min(ring_of(pixel), clean_ring)].push_back(energy(pixel));
  });
  std::array<float, clean_ring + 1> usual{};
  std::ranges::transform(energies, usual.begin(),
                         [](const std::vector<float>& ring) { return quantile(ring, 0.5); });
  cv::Mat1f noise = cv::Mat1f::zeros(stack.size());
  for_each_pixel(stack.size(), [&](cv::Point pixel) {
    if (rim.classes(pixel) < 0 || ring_of(pixel) >= clean_ring) return;
    const float rounding = 0.004F * matte.opacity(pixel)[0] / (1 - matte.opacity(pixel)[0]);
    noise(pixel) =
        std::sqrt(2 * std::max(usual[ring_of(pixel)] - 0.8F * usual.back(), 0.F) + squared(rounding));
  });
  return noise;
}

}  // namespace revisage
