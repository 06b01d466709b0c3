#include "core/watermark/rim.h"

#include <array>
#include <numbers>

#include <opencv2/imgproc.hpp>

#include "core/numeric/grid_solver.h"
#include "core/watermark/pixel_tools.h"
#include "core/watermark/rim_profile.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

constexpr float certain = 1e-8F;  // The variance of a correction that is known to be 0.

/// What the correction is expected to be at each pixel.
struct Belief {
  cv::Mat1f mean;
  cv::Mat1f variance;
};

/// The size of a plausible correction: a misjudged coverage of the ink, or a shadow.
float scale_at(const RimProblem& problem, cv::Point pixel) {
  return squared(problem.ink_change(pixel)) + squared(0.3F * problem.smooth(pixel)) + squared(0.05F);
}

Belief first_belief(const Rim& rim, const RimProblem& problem) {
  Belief belief{cv::Mat1f::zeros(rim.distance.size()), cv::Mat1f(rim.distance.size(), certain)};
  for_each_pixel(rim.distance.size(), [&](cv::Point pixel) {
    if (rim.classes(pixel) < 0) return;
    const float distance = rim.distance(pixel);
    const float soft_edge = 0.25F * std::exp(-squared(distance / problem.width));
    const float shadow = 0.02F * std::exp(-squared((distance - 1) / (distance > 1 ? 2.5F : 1.5F)));
    belief.variance(pixel) += scale_at(problem, pixel) * (soft_edge + shadow);
  });
  return belief;
}

/// The variance of the picture's own steps, judged from the places nearby where the rim cannot be the cause.
PixelPairs<float> texture_near(const cv::Mat1f& picture, const cv::Mat1f& trust) {
  PixelPairs<float> texture = steps_of(picture);
  cv::Mat1f both_trusted;
  cv::erode(trust, both_trusted, cv::Mat1b::ones(2, 2), {0, 0});
  for (int axis = 0; axis < 2; ++axis) {
    const cv::Mat1f energy(texture.along(axis).mul(texture.along(axis)));
    const cv::Mat1f trusted_mean(blurred(energy.mul(both_trusted), 3.5) /
                                 (blurred(both_trusted, 3.5) + 1e-12));
    texture.along(axis) = trusted_mean + 0.3F * blurred(energy, 0.7) + squared(0.001F);
  }
  return texture;
}

cv::Mat1f most_likely(const Belief& belief, const cv::Mat1f& picture, const PixelPairs<float>& texture) {
  const float unit = squared(0.01F);
  const GridSolver solver({cv::Mat1f(unit / texture.right), cv::Mat1f(unit / texture.down)},
                          cv::Mat1f(unit / belief.variance));
  return solver.solve(picture + belief.mean) - picture;
}

/// Each class is as unsure as its pixels have turned out to stray from the belief.
void learn_variances(const Rim& rim, const RimProblem& problem, const cv::Mat1f& correction,
                     const PixelPairs<float>& texture, Belief& belief) {
  std::array<cv::Vec2d, Rim::class_count> sums;
  for_each_pixel(correction.size(), [&](cv::Point pixel) {
    if (rim.classes(pixel) < 0) return;
    // A smooth picture shows the rim best.
    const float weight = 1 / (1 + (texture.right(pixel) + texture.down(pixel)) / squared(0.015F));
    sums[rim.classes(pixel)] +=
        weight * cv::Vec2d(squared(correction(pixel) - belief.mean(pixel)) / scale_at(problem, pixel), 1);
  });
  for_each_pixel(correction.size(), [&](cv::Point pixel) {
    if (rim.classes(pixel) < 0) return;
    const cv::Vec2d& sum = sums[rim.classes(pixel)];
    belief.variance(pixel) = certain + 0.5F * static_cast<float>(sum[0] / sum[1]) * scale_at(problem, pixel);
  });
}

}  // namespace

Rim::Rim(const cv::Mat1b& shape) : distance(signed_distance(shape)), classes(shape.size(), -1) {
  const cv::Mat1f smooth = blurred(distance, 1);
  cv::Mat1f across;
  cv::Mat1f down;
  cv::Sobel(smooth, across, CV_32F, 1, 0);
  cv::Sobel(smooth, down, CV_32F, 0, 1);
  for_each_pixel(shape.size(), [&](cv::Point pixel) {
    const int ring = cvFloor(distance(pixel) * (std::abs(distance(pixel)) < 1 ? 1.2F : 1)) + inner_rings;
    if (ring >= inner_rings + outer_rings) return;
    const int direction = direction_of({across(pixel), down(pixel)});
    classes(pixel) = ring <= 0 ? 0 : ring * directions + direction;
  });
}

cv::Mat1f rim_correction(const Rim& rim, RimProblem problem) {
  Belief belief = first_belief(rim, problem);
  cv::Mat1f correction = cv::Mat1f::zeros(problem.picture.size());
  constexpr int rounds = 3;
  for (int round = 0; round < rounds; ++round) {
    const cv::Mat1f trust(1 / (1 + belief.variance / squared(0.005F)));
    cv::Mat1f start = problem.picture + correction;
    if (round == 0) start = GridSolver(cv::Mat1f(squared(0.01F) / belief.variance)).solve(problem.picture);
    const PixelPairs<float> texture = texture_near(start, trust);
    problem.smooth = blurred(start, 1.5);
    belief.mean = rim_profile(rim, problem, texture, belief.variance * (round == 0 ? 0.1F : 1));
    correction = most_likely(belief, problem.picture, texture);
    learn_variances(rim, problem, correction, texture, belief);
  }
  correction.setTo(0, rim.classes < 0);
  return correction;
}

}  // namespace revisage
