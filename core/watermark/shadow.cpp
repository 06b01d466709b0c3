#include "core/watermark/shadow.h"

#include <opencv2/imgproc.hpp>

#include "core/watermark/pixel_tools.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

constexpr int farthest_shift = 6;

/// Two pixels beside the shape, and the step in brightness between them.
struct Step {
  cv::Point from;
  cv::Point to;
  float brightness[2];
};

std::vector<Step> steps_beside(const cv::Mat3f& picture, const cv::Mat1b& shape, float clearance) {
  const cv::Mat1f distance = signed_distance(shape);
  const cv::Rect inside({}, shape.size());
  std::vector<Step> steps;
  for_each_pair(shape.size(), [&](int /*axis*/, cv::Point from, cv::Point next) {
    const cv::Point to = from + (next - from) * (2 + (from.x + from.y) % 3);
    if (!inside.contains(to) || distance(next) < clearance) return;
    const float nearest = std::min(distance(from), distance(to));
    if (nearest >= clearance && nearest < clearance + 4)
      steps.push_back({from, to, {picture(from)[0], picture(to)[0]}});
  });
  return thinned(steps, 2500);
}

struct Fit {
  cv::Mat1f form;
  cv::Point shift;
  float colour = 0;
  float opacity = 0;
  float gain = 0;  ///< The share of the steps' cost that it explains.
};

float shifted_at(const Fit& fit, cv::Point pixel) {
  const cv::Point place = pixel - fit.shift;
  return cv::Rect({}, fit.form.size()).contains(place) ? fit.form(place) : 0;
}

Fit fitted(Fit fit, const std::vector<Step>& steps) {
  std::vector<cv::Vec2f> terms;  // The step, and what it would be at an opacity of 1.
  terms.reserve(steps.size());
  for (const Step& step : steps) {
    terms.emplace_back(step.brightness[1] - step.brightness[0],
                       shifted_at(fit, step.to) * (fit.colour - step.brightness[0]) -
                           shifted_at(fit, step.from) * (fit.colour - step.brightness[1]));
  }
  const auto cost = [&](const cv::Vec2f& term, float opacity) {
    return std::sqrt(squared(term[0] - opacity * term[1]) + squared(0.01F));
  };
  for (int round = 0; round < 4; ++round) {
    cv::Vec2f sums(0, 1e-6F);
    for (const cv::Vec2f& term : terms) sums += term * (term[1] / cost(term, fit.opacity));
    fit.opacity = std::clamp(sums[0] / sums[1], 0.F, 1.F);
  }
  cv::Vec2f costs(0, 1e-6F);
  for (const cv::Vec2f& term : terms) costs += cv::Vec2f(cost(term, fit.opacity), cost(term, 0));
  fit.gain = 1 - costs[0] / costs[1];
  return fit;
}

/// Moves the form a pixel at a time for as long as that explains more.
Fit best_shifted(Fit start, const std::vector<Step>& steps) {
  Fit best = fitted(std::move(start), steps);
  for (bool moved = true; moved;) {
    moved = false;
    const Fit centre = best;
    for_each_pixel({3, 3}, [&](cv::Point move) {
      Fit trial = centre;
      trial.shift += move - cv::Point(1, 1);
      if (std::max(std::abs(trial.shift.x), std::abs(trial.shift.y)) > farthest_shift) return;
      trial = fitted(trial, steps);
      if (trial.gain <= best.gain + 0.002F) return;
      best = trial;
      moved = true;
    });
  }
  return best;
}

}  // namespace

std::optional<Matte> find_shadow(const cv::Mat3f& picture, const cv::Mat1b& shape, float clearance) {
  const std::vector<Step> steps = steps_beside(picture, shape, clearance);
  if (steps.size() < 200) return std::nullopt;
  Fit best;
  const auto consider = [&](const Fit& fit) {
    if (fit.gain > best.gain) best = fit;
  };
  for (const double softness : {0.6, 1.1, 1.7, 2.6}) {
    consider(best_shifted({.form = blurred(as_weights(shape), softness), .shift = {2, 2}}, steps));
  }
  const cv::Mat1f distance = signed_distance(shape);
  for (const float thickness : {1.5F, 2.F, 2.5F, 3.F, 4.F}) {
    const cv::Mat1f form = blurred(cv::min(cv::max(thickness + 0.5 - distance, 0), 1), 0.5);
    for (const float colour : {0.F, 1.F}) consider(fitted({.form = form, .colour = colour}, steps));
  }
  if (best.gain < 0.06F || best.opacity < 0.05F) return std::nullopt;

  // What lies under the ink cannot be told from the ink.
  const cv::Mat1f covered = blurred(as_weights(shape), 0.5);
  cv::Mat1f opacity(shape.size());
  for_each_pixel(shape.size(), [&](cv::Point pixel) {
    opacity(pixel) = std::min(best.opacity * shifted_at(best, pixel) * (1 - covered(pixel)), 0.95F);
  });
  return Matte::of_colour({best.colour, 0, 0}, opacity);
}

}  // namespace revisage
