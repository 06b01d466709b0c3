#include "core/watermark/ink_search.h"

#include <array>

#include "core/watermark/ink_matte.h"
#include "core/watermark/pixel_tools.h"
#include "core/watermark/rim.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

/// The pixels at which the shape ends only because the mask does.
cv::Mat1b cut_off_pixels(const cv::Mat3f& picture, const cv::Mat1b& mask, const InkShape& shape) {
  cv::Mat1b cut = cv::Mat1b::zeros(mask.size());
  const cv::Rect inside({}, mask.size());
  for_each_pair(mask.size(), [&](int /*axis*/, cv::Point first, cv::Point second) {
    if (mask(first) == mask(second)) return;
    const cv::Point inner = mask(first) != 0 ? first : second;
    const cv::Point outward = first + second - 2 * inner;
    if (shape.pixels(inner) == 0 || !inside.contains(inner + 3 * outward) ||
        !inside.contains(inner - outward))
      return;
    const cv::Vec3f outside = picture(inner + 3 * outward);
    const cv::Vec3f change = shape.ink.change(outside, inner);
    if (length(change) > 0.03F && length(picture(inner - outward) - outside) < 0.4F * length(change))
      cut(inner) = 255;
  });
  return cut;
}

/// A drop shadow spoils the match on one side of every stroke. `sums` are of matches and of lengths.
float agreement_of_best_half(const std::array<cv::Vec2f, Rim::directions>& sums) {
  float best = 0;
  for (int first = 0; first < Rim::directions; ++first) {
    cv::Vec2f half(0, 10);
    for (int next = 0; next < Rim::directions / 2; ++next) half += sums[(first + next) % Rim::directions];
    best = std::max(best, half[0] / half[1]);
  }
  return best;
}

}  // namespace

InkCredit credit_of(const FrameStack& stack, const cv::Mat1b& mask, const InkShape& shape,
                    const std::vector<EdgePoint>& points) {
  const cv::Mat1f agreements = agreement_map(stack.size(), shape.ink, points);
  InkCredit credit;
  cv::Vec3d sum;
  double squares = 0;
  std::array<cv::Vec2f, Rim::directions> by_direction;
  for (const OutlinePoint& point : outline_of(shape.pixels)) {
    const cv::Point2f beside = point.position + point.outward * std::min(point.room_outside, 3.F);
    const cv::Vec3f outside = sample_at(stack.mean, beside);
    const float visibility = ramp(length(shape.ink.change(outside, beside)), 0.01F, 0.04F);
    const float match = visibility * sample_at(agreements, point.position);
    const float deviation = sample_at(stack.deviation, beside);
    credit.outline += visibility;
    credit.agreement += match;
    by_direction[direction_of(point.outward)] += cv::Vec2f(match, visibility);
    // A still picture shimmers a little wherever it has contrast.
    const float shimmer = 0.5F * length(sample_at(stack.mean, beside + point.outward / 2) -
                                        sample_at(stack.mean, beside - point.outward / 2));
    credit.motion +=
        match * ramp(deviation - shimmer - 0.04F * length(shape.ink.change(outside, beside)), 0.005F, 0.018F);
    sum += match * outside;
    squares += match * (squared(outside) + squared(deviation));
  }
  if (credit.agreement <= 0) return {};
  const cv::Vec3f mean = sum / credit.agreement;
  credit.variety = std::sqrt(std::max(static_cast<float>(squares / credit.agreement) - squared(mean), 0.F));
  credit.facing = 1;
  for (int way = 0; way < Rim::directions; way += 2) {
    const float oblique =
        by_direction[way + 1][0] + by_direction[(way + Rim::directions - 1) % Rim::directions][0];
    credit.facing = std::min(credit.facing, (by_direction[way][0] + oblique / 2) / credit.agreement);
  }
  credit.motion /= credit.agreement;
  credit.agreement = (credit.agreement / credit.outline + agreement_of_best_half(by_direction)) / 2;
  const cv::Mat1b runaway = parts_touching(shape.pixels, cut_off_pixels(stack.mean, mask, shape));
  credit.runaway =
      static_cast<float>(cv::countNonZero(runaway)) / static_cast<float>(cv::countNonZero(shape.pixels));
  return credit;
}

std::optional<FoundInk> find_ink(const FrameStack& stack, const cv::Mat1b& mask,
                                 const std::vector<EdgePoint>& points, int guesses, const Task& task) {
  std::optional<FoundInk> best;
  const auto consider = [&](const InkShape& shape, float handicap) {
    task.throw_if_stopped();
    const InkCredit credit = credit_of(stack, mask, shape, points);
    if (credit.score() > (best ? handicap * best->credit.score() : 0)) best = {shape, credit};
  };
  for (const Ink& ink : guess_inks(stack, points, guesses))
    consider(trace_ink(stack.mean, mask, ink, points), 1);
  // The outline gives a better ink, and that a better outline, unless a thick shadow has misled the fit.
  if (best && best->credit.agreement > 0.25F)
    consider(retrace_ink(stack, mask, refit_ink(stack, best->shape), points), 0.5F);
  if (!best) return best;

  // A loose mask's border is touched by scenery that matches by chance, and by letters that match well.
  const InkShape touching{best->shape.ink, parts_touching(best->shape.pixels, ~dilated(mask, -2))};
  const int area = cv::countNonZero(touching.pixels);
  if (area > 0 && 3 * area < cv::countNonZero(best->shape.pixels) &&
      credit_of(stack, mask, touching, points).agreement < 0.7F * best->credit.agreement) {
    consider({best->shape.ink, cv::Mat1b(best->shape.pixels & ~touching.pixels)}, 0);
  }
  return best;
}

bool shows_the_picture(const FrameStack& stack, const InkShape& shape) {
  if (shape.ink.opacity > Matte::most_opacity) return false;
  const cv::Mat1b core = dilated(shape.pixels, -2);
  if (cv::countNonZero(core) < 30) return true;  // Thin strokes are all outline.
  const cv::Mat1b around(dilated(shape.pixels, 7) & ~dilated(shape.pixels, 2));
  const auto shading = [&](const cv::Mat1b& where) {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(stack.mean, mean, deviation, where);
    return cv::norm(deviation);
  };
  const double least_share = 0.3 * (1 - shape.ink.opacity);
  const double motion = cv::mean(stack.deviation, around)[0];
  const bool is_frozen = motion > 0.012 && cv::mean(stack.deviation, core)[0] < least_share * motion;
  return !is_frozen && shading(core) > std::max(0.5 * least_share * shading(around), 0.001);
}

bool is_credible(const FoundInk& found) {
  // Faces and scenery have soft edges, so a soft ink has to match all the better.
  // A long outline, or one in front of many colours, is less likely to match by chance.
  const float least = 0.55F + 0.15F * ramp(found.shape.ink.edge_width, 3, 4) -
                      0.08F * ramp(found.credit.outline, 200, 1000) -
                      0.1F * ramp(found.credit.variety, 0.04F, 0.1F);
  return found.credit.agreement > least && found.credit.score() > 20;
}

}  // namespace revisage
