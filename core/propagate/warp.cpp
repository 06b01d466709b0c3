#include "core/propagate/warp.h"

#include <opencv2/imgproc.hpp>

#include "core/image/masked_frame.h"
#include "core/image/pixels.h"

namespace revisage {
namespace {

constexpr int fitting_rounds = 5;
constexpr float affine_tolerance = 0.5F;  // Pixels of misfit at which a flow vector counts half.
constexpr float offset_tolerance = 1.5F;
constexpr double stiffness = 10;  // In squared pixels: a target this thin shifts rather than shears.

cv::Mat2f applied(const Affine& map, const cv::Mat2f& positions) {
  return map_pixels([&](const cv::Vec2f& at) { return cv::Vec2f(map(at)); }, positions);
}

cv::Mat1f inliers(const cv::Mat2f& misfit, const cv::Mat1f& trust, float tolerance) {
  return map_pixels([=](const cv::Vec2f& miss,
                        float weight) { return weight / (1 + miss.dot(miss) / (tolerance * tolerance)); },
                    misfit, trust);
}

/// Weighted least squares for the map that takes each pixel of `window` to itself plus its flow.
Affine fit_affine(const cv::Mat2f& flow, const cv::Mat1f& weights, cv::Rect window) {
  const cv::Point2f centre = cv::Point2f(window.width, window.height) / 2;
  cv::Matx33d normal;
  cv::Matx32d moments;
  for (int y = 0; y < flow.rows; ++y) {
    for (int x = 0; x < flow.cols; ++x) {
      if (weights(y, x) == 0) continue;
      const cv::Matx31d place(x - centre.x, y - centre.y, 1);
      normal += weights(y, x) * place * place.t();
      moments += weights(y, x) * place * cv::Matx12d(flow(y, x)[0], flow(y, x)[1]);
    }
  }
  const double ridge = stiffness * normal(2, 2);
  const cv::Matx32f fit = (normal + cv::Matx33d::diag({ridge, ridge, 1e-6})).solve(moments, cv::DECOMP_LU);
  const cv::Matx22f stretch(fit(0, 0), fit(1, 0), fit(0, 1), fit(1, 1));
  return {cv::Matx22f::eye() + stretch,
          cv::Point2f(fit(2, 0), fit(2, 1)) - stretch * (centre + cv::Point2f(window.tl()))};
}

}  // namespace

cv::Mat2f Warp::operator()(const cv::Mat2f& positions) const {
  if (offset.empty()) return applied(affine, positions);
  return map_pixels(
      [&](const cv::Vec2f& at) {
        const cv::Point2f inside(std::clamp<float>(at[0] - window.x, 0, window.width - 1),
                                 std::clamp<float>(at[1] - window.y, 0, window.height - 1));
        return cv::Vec2f(cv::Vec2f(affine(at)) + sample(offset, inside));
      },
      positions);
}

Warp Warp::after(const Warp& first, cv::Rect area) const {
  const cv::Mat2f grid = grid_of(area);
  const Affine both = affine * first.affine;
  return {both, area, (*this)(first(grid)) - applied(both, grid)};
}

cv::Mat2f grid_of(cv::Rect area) {
  return positions_of({.offset = area.tl()}, area.size());
}

cv::Mat1b mask_at(const Mask& mask, const cv::Mat2f& positions, cv::Size frame) {
  const cv::Mat2f in_bounds = map_pixels(
      [&](const cv::Vec2f& at) {
        return cv::Vec2f(std::clamp<float>(at[0], 0, frame.width - 1) - mask.bounds.x,
                         std::clamp<float>(at[1], 0, frame.height - 1) - mask.bounds.y);
      },
      positions);
  cv::Mat1b coverage;
  cv::remap(mask.pixels, coverage, in_bounds, {}, cv::INTER_LINEAR);
  return coverage >= 128;
}

Warp fit_warp(const cv::Mat2f& flow, const cv::Mat1f& trust, cv::Rect window, float smoothing) {
  const cv::Mat2f grid = grid_of(window);
  Warp warp{.window = window};
  cv::Mat2f misfit;
  for (int round = 0; round < fitting_rounds; ++round) {
    warp.affine = fit_affine(flow, round == 0 ? trust : inliers(misfit, trust, affine_tolerance), window);
    misfit = grid + flow - applied(warp.affine, grid);
  }
  cv::Mat3f sums =
      map_pixels([](const cv::Vec2f& miss,
                    float weight) { return cv::Vec3f(miss[0] * weight, miss[1] * weight, weight); },
                 misfit, inliers(misfit, trust, offset_tolerance));
  cv::GaussianBlur(sums, sums, {}, smoothing);
  warp.offset = map_pixels(
      [](const cv::Vec3f& sum) { return cv::Vec2f(cv::Vec2f(sum[0], sum[1]) / (sum[2] + 0.01F)); }, sums);
  return warp;
}

}  // namespace revisage
