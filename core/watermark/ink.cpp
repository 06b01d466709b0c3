#include "core/watermark/ink.h"

#include <array>

#include "core/watermark/pixel_tools.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

bool is_real_colour(const Ink& ink) {
  const cv::Vec3f rgb = rgb_from_ycc * ink.tint;
  return std::ranges::all_of(rgb.val,
                             [&](float value) { return value > -0.05F && value < ink.opacity + 0.05F; });
}

/// An ink, and how well it explains each edge point with either side as the inner one.
struct Guess {
  Ink ink;
  std::vector<float> support;
  float score = 0;
};

Guess weigh(const Ink& ink, const std::vector<EdgePoint>& points) {
  Guess guess{.ink = ink};
  guess.support.reserve(2 * points.size());
  for (const EdgePoint& point : points) {
    for (int side = 0; side < 2; ++side) {
      guess.support.push_back(point.weight * agreement(ink, point, side));
      guess.score += guess.support.back();
    }
  }
  return guess;
}

/// For each way round of each of some edges, the opacity that explains the most other edges.
std::vector<Guess> guesses_from(const std::vector<EdgePoint>& points) {
  std::vector<EdgePoint> clear = points;
  std::ranges::sort(clear, std::greater(), &EdgePoint::weight);
  clear.resize((clear.size() + 1) / 2);
  std::vector<Guess> guesses;
  for (const EdgePoint& seed : thinned(clear, 48)) {
    for (int side = 0; side < 2; ++side) {
      Guess best;
      for (const float opacity : {0.08F, 0.16F, 0.28F, 0.4F, 0.52F, 0.66F, 0.82F, 1.F}) {
        const Ink ink{.opacity = opacity,
                      .tint = seed.colours[side] - (1 - opacity) * seed.colours[1 - side],
                      .edge_width = seed.width};
        if (!is_real_colour(ink)) continue;
        Guess guess = weigh(ink, points);
        if (guess.score > best.score) best = std::move(guess);
      }
      if (best.score > 0) guesses.push_back(std::move(best));
    }
  }
  return guesses;
}

std::vector<Probe> probes_for(const Ink& ink, const std::vector<EdgePoint>& points) {
  std::vector<Probe> probes;
  for (const EdgePoint& point : points) {
    const int inner = agreement(ink, point, 1) > agreement(ink, point, 0) ? 1 : 0;
    if (point.weight * agreement(ink, point, inner) < 0.02F) continue;
    probes.push_back({.outside = point.sides[1 - inner], .inside = point.sides[inner]});
  }
  return probes;
}

float usual_edge_width(const Ink& ink, const std::vector<EdgePoint>& points) {
  std::vector<Weighted> widths;
  widths.reserve(points.size());
  for (const EdgePoint& point : points) {
    widths.push_back({point.width, point.weight * (agreement(ink, point, 0) + agreement(ink, point, 1))});
  }
  return std::max(weighted_median(std::move(widths)), 2.F);
}

/// What one probe sees in one frame.
struct Sighting {
  cv::Vec3f outside;
  cv::Vec3f inside;
  cv::Point2f position;
  float weight = 0;
};

/// The least opacity with which any real colour turns `picture` into `result`.
float least_opacity(const cv::Vec3f& picture, const cv::Vec3f& result) {
  const cv::Vec3f before = rgb_from_ycc * picture;
  const cv::Vec3f change = rgb_from_ycc * (result - picture);
  float least = 0;
  for (int channel = 0; channel < 3; ++channel) {
    const float room = change[channel] > 0 ? 1 - before[channel] : before[channel];
    least = std::max(least, std::abs(change[channel]) / (std::max(room, 0.F) + 0.02F));
  }
  return std::min(least, 1.F);
}

/// The contrast inside the ink is 1 - a times that outside. The ratio of their spreads gives it without
/// the bias of a regression, for which both sides are too noisy.
void fit_colour(const std::vector<Sighting>& sightings, Ink& ink) {
  double total = 1e-9;
  cv::Vec3d outside;
  cv::Vec3d inside;
  cv::Vec2d squares;
  for (const Sighting& seen : sightings) {
    const cv::Vec3f levelled = seen.outside + (seen.inside - seen.outside) / ink.amount_at(seen.position);
    total += seen.weight;
    outside += seen.weight * seen.outside;
    inside += seen.weight * levelled;
    squares += seen.weight * cv::Vec2d(squared(seen.outside[0]), squared(levelled[0]));
  }
  outside /= total;
  inside /= total;
  // A flat picture says nothing about the opacity, and any value serves; the least is right for white.
  const double flat = squared(0.012F);
  const double fallback = 1 - least_opacity(outside, inside);
  const double outer_variance = std::max(squares[0] / total - outside[0] * outside[0], 0.0);
  const double inner_variance = std::max(squares[1] / total - inside[0] * inside[0], 0.0);
  const double contrast = std::sqrt((inner_variance + flat * fallback * fallback) / (outer_variance + flat));
  ink.opacity = static_cast<float>(1 - std::min(contrast, fallback + 0.03));
  ink.tint = inside - (1 - ink.opacity) * outside;
}

void fit_fade(const std::vector<Sighting>& sightings, Ink& ink) {
  cv::Matx33d normal;
  cv::Vec3d load;
  for (const Sighting& seen : sightings) {
    const cv::Vec3f change = ink.tint - ink.opacity * seen.outside;
    const cv::Vec3d terms(1, seen.position.x - ink.centre.x, seen.position.y - ink.centre.y);
    normal += seen.weight * squared(change) * terms * terms.t();
    load += seen.weight * change.dot(seen.inside - seen.outside) * terms;
  }
  // Most overlays do not fade, so it takes some length to show that one does.
  const double doubt = normal(0, 0) * squared(12);
  normal += cv::Matx33d::diag({1e-9, doubt + 1e-9, doubt + 1e-9});
  const cv::Vec3d plane = normal.solve(load, cv::DECOMP_CHOLESKY);
  if (plane[0] > 0.5) ink.fade = cv::Point2d(plane[1], plane[2]) / plane[0];
}

}  // namespace

float agreement(const Ink& ink, const EdgePoint& point, int inner_side) {
  const cv::Vec3f& outside = point.colours[1 - inner_side];
  const cv::Vec3f change = ink.change(outside, point.position);
  const cv::Vec3f miss = point.colours[inner_side] - outside - change;
  // Video keeps less of the colour than of the brightness, above all in thin strokes.
  const float error = (squared(miss[0]) + 0.4F * (squared(miss[1]) + squared(miss[2]))) /
                      (squared(0.008F) + 0.05F * squared(change));
  const float too_wide = std::max(point.width / ink.edge_width - 1.2F, 0.F);
  return 1 / squared(1 + error + 6 * squared(too_wide));
}

std::vector<Ink> guess_inks(const FrameStack& stack, const std::vector<EdgePoint>& points, int count) {
  constexpr int most_points = 500;
  std::vector<EdgePoint> clear;
  std::ranges::copy_if(points, std::back_inserter(clear),
                       [](const EdgePoint& point) { return point.weight > 0.1F; });
  std::vector<Guess> guesses = guesses_from(thinned(clear, most_points));
  std::vector<Ink> inks;
  // Tracing an ink is slow, and not worth it for one that explains a dozen points or far fewer than the best.
  float least_score = 12 * std::min(1.F, most_points / static_cast<float>(clear.size() + 1));
  while (std::ssize(inks) < count && !guesses.empty()) {
    const Guess best = *std::ranges::max_element(guesses, {}, &Guess::score);
    if (best.score <= least_score) break;
    least_score = std::max(least_score, 0.25F * best.score);
    inks.push_back(fit_ink(stack, thinned(probes_for(best.ink, clear), 300), best.ink));
    inks.back().edge_width = usual_edge_width(best.ink, clear);
    // The next ink has to explain other edges, or these the other way round.
    for (Guess& guess : guesses) {
      guess.score = 0;
      for (std::size_t index = 0; index < guess.support.size(); ++index) {
        guess.support[index] = std::max(guess.support[index] - 2 * best.support[index], 0.F);
        guess.score += guess.support[index];
      }
    }
  }
  return inks;
}

Ink fit_ink(const FrameStack& stack, const std::vector<Probe>& probes, Ink ink) {
  if (probes.empty()) return ink;
  std::vector<Sighting> sightings;
  ink.centre = {};
  for (const Probe& probe : probes) {
    ink.centre += probe.inside / static_cast<float>(probes.size());
    for (const cv::Mat3f& frame : stack.frames) {
      sightings.push_back({sample_at(frame, probe.outside), sample_at(frame, probe.inside), probe.inside});
    }
  }
  for (int round = 0; round < 8; ++round) {
    const float tolerance =
        squared(0.008F) + squared(0.04F * (1 - ink.opacity)) + (round < 3 ? squared(0.03F) : 0);
    for (Sighting& seen : sightings) {
      const cv::Vec3f error = seen.inside - seen.outside - ink.change(seen.outside, seen.position);
      seen.weight = 1 / squared(1 + squared(error) / tolerance);
    }
    fit_fade(sightings, ink);
    fit_colour(sightings, ink);
  }
  return ink;
}

}  // namespace revisage
