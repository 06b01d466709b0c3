#include "core/borrow/alignment.h"

#include <utility>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr int coarse_step =
    4;  // Light and error vary slowly, and are worked out at this fraction of the size.

constexpr float pinned_weight = 1000;
constexpr float flow_smoothness = 0.3F;
constexpr float relight_fading = 0.003F;
constexpr float exact_misfit = 1e-4F;  // No more than noise and compression.
constexpr float convincing_gain = 1.1F;

/// `map` holds MeshGuide::follow() for each pixel.
cv::Mat2f places_in(const cv::Mat3f& map) {
  return map_pixels([](const cv::Vec3f& entry) { return cv::Vec2f(entry[0], entry[1]); }, map);
}

MaskedImage view_through(const cv::Mat3f& map, const MaskedFrame& source, float step) {
  return map_pixels(
      [](const cv::Vec4f& pixel, const cv::Vec3f& entry) {
        return entry[2] < 0.99F * MeshGuide::forbidden ? pixel : cv::Vec4f();
      },
      view_at(source, places_in(map), step), map);
}

/// The map looked up where `flow` leads, and continued straight beyond its edge.
cv::Mat3f moved_by(const cv::Mat3f& map, const cv::Mat2f& flow, float step) {
  const cv::Point2f last(map.cols - 1, map.rows - 1);
  return map_pixels(
      [&](const cv::Vec2f& pixel, const cv::Vec2f& offset) {
        const cv::Point2f wanted = pixel + offset;
        const cv::Point2f inside(std::clamp(wanted.x, 0.0F, last.x), std::clamp(wanted.y, 0.0F, last.y));
        const cv::Point2f beyond = (wanted - inside) * step;
        return sample(map, inside) + cv::Vec3f(beyond.x, beyond.y, 0);
      },
      positions_of({}, map.size()), flow);
}

/// How badly the two pictures' edges and texture agree in each coarse cell, whatever their light does.
MaskedImage misfit_of(const cv::Mat2f& a, const cv::Mat2f& b) {
  constexpr int stride = 3;
  constexpr float pairs_in_a_cell = coarse_step * coarse_step;
  MaskedImage cells = MaskedImage::zeros(a.size() / coarse_step);
  for (int y = 0; y + stride < a.rows; ++y) {
    for (int x = y % 2; x + stride < a.cols; x += 2) {
      const cv::Point here(x, y);
      for (const cv::Point there : {here + cv::Point(stride, 0), here + cv::Point(0, stride)}) {
        if (std::min({a(here)[1], a(there)[1], b(here)[1], b(there)[1]}) < 0.9F) continue;
        const float step = a(there)[0] - a(here)[0] - b(there)[0] + b(here)[0];
        cells((y + 1) / coarse_step, (x + 1) / coarse_step) +=
            with_weight({step * step, 0, 0}, 1 / pairs_in_a_cell);
      }
    }
  }
  return cells;
}

float mean_of(const MaskedImage& misfit) {
  const cv::Scalar sum = cv::sum(misfit);
  return static_cast<float>(sum[0] / (sum[3] + 1e-6));
}

/// For each coarse cell, 0 where the misfit nearby has grown much, and 1 where it has not.
cv::Mat1f harmless_share(const MaskedImage& before, const MaskedImage& after) {
  MaskedImage both = map_pixels(
      [](const cv::Vec4f& was, const cv::Vec4f& is) {
        return with_weight({unweighted(was)[0], unweighted(is)[0], 0}, std::min(was[3], is[3]));
      },
      before, after);
  cv::blur(both, both, {5, 5});
  cv::Mat1f share = map_pixels(
      [](const cv::Vec3f& misfits) { return ramp(misfits[1] / (misfits[0] + 3 * exact_misfit), 2.4F, 1.2F); },
      smooth_fill(both));
  cv::erode(share, share, cv::Mat());
  cv::blur(share, share, {3, 3});
  return share;
}

/// Carries `measured` into its gaps, fading to zero where `fading` of it per pixel outweighs the evidence.
cv::Mat3f spread_out(const MaskedImage& measured, float fading, cv::Size size) {
  MaskedImage coarse = resized(measured, measured.size() / coarse_step);
  cv::GaussianBlur(coarse, coarse, {3, 3}, 0.7);
  coarse =
      map_pixels([&](const cv::Vec4f& p) { return p + cv::Vec4f(0, 0, 0, fading * (1 - p[3])); }, coarse);
  return resized(smooth_fill(coarse), size);
}

/// The squared mismatch around the hole that a change of light does not explain, carried into it.
cv::Mat3f local_error(const MaskedImage& missed, const cv::Mat3f& relight) {
  const auto square = [](const cv::Vec4f& pixel, const cv::Vec3f& light) {
    const cv::Vec3f rest = unweighted(pixel) - light * 0.7F;
    return with_weight({rest.dot(rest) / 3, 0, 0}, pixel[3]);
  };
  return spread_out(map_pixels(square, missed, relight), 0, missed.size());
}

}  // namespace

Aligner::Aligner(const MeshGuide& guide, const HoleWindow& window, MaskedImage target)
    : guide_(guide),
      window_(window),
      target_(std::move(target)),
      grey_(grey_of(target_)),
      flow_(grey_, {.smoothness = flow_smoothness}) {}

/// On a plain wall flow takes a change of light for motion, and it drags still things along with busy ones.
/// So it is followed only as far as it makes the edges agree better.
void Aligner::refine(const MaskedFrame& source, cv::Mat3f& map, MaskedImage& picture) const {
  const float step = window_.step();
  const cv::Mat2f grey = grey_of(picture);
  const MaskedImage before = misfit_of(grey_, grey);
  const float need = ramp(mean_of(before), exact_misfit, 2 * exact_misfit);
  if (need == 0) return;
  const cv::Mat2f flow = flow_.flow_to(grey);
  const cv::Mat3f moved = moved_by(map, flow, step);
  const MaskedImage followed = view_through(moved, source, step);
  const MaskedImage after = misfit_of(grey_, grey_of(followed));
  const float worth = need * ramp(mean_of(before) / (mean_of(after) + 1e-9F), 1, convincing_gain);
  if (worth == 0) return;
  const cv::Mat1f share(harmless_share(before, after) * worth);
  if (cv::norm(1 - share, cv::NORM_INF) < 0.01) {
    map = moved;
    picture = followed;
    return;
  }
  map = moved_by(map, map_pixels(std::multiplies(), flow, cv::Mat1f(resized(share, flow.size()))), step);
  picture = view_through(map, source, step);
}

AlignedReference Aligner::align(const Reference& reference, std::shared_ptr<const MaskedFrame> source) const {
  const float step = window_.step();
  cv::Mat3f map(window_.size);
  for (int y = 0; y < map.rows; ++y) {
    for (int x = 0; x < map.cols; ++x) map(y, x) = guide_.follow(reference.pairing, {x, y});
  }
  MaskedImage picture = view_through(map, *source, step);
  // A face's two sides are lit too differently for flow to improve on the mesh.
  if (!reference.pairing.is_mirror) refine(*source, map, picture);

  const MaskedImage missed = difference(target_, picture);
  const cv::Mat3f relight = spread_out(missed, relight_fading, window_.size);
  const cv::Mat1f error = map_pixels(
      [&](const cv::Vec3f& local, const cv::Vec3f& entry) {
        return std::max(local[0], 0.0F) + reference.error / 2 + entry[2];
      },
      local_error(missed, relight), map);
  const Candidate& candidate = reference.pairing.candidate;
  return {candidate.notes->frame,
          candidate.pinned ? pinned_weight : 1,
          std::move(source),
          places_in(map),
          relit(picture, relight),
          relight,
          error};
}

}  // namespace revisage
