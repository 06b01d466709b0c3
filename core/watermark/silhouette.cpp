#include "core/watermark/silhouette.h"

#include <array>

#include <opencv2/imgproc.hpp>

#include "core/image/masked_image.h"
#include "core/watermark/ink_shape.h"
#include "core/watermark/pixel_tools.h"
#include "core/watermark/rim.h"
#include "core/watermark/shadow.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

constexpr int widest_halo = 12;
constexpr int directions = Rim::directions;

/// What the mean picture does on the way out from the outline, one pixel at a time.
using Profile = std::array<std::vector<cv::Vec3f>, widest_halo>;

/// The size of the step that most places have in common. The picture's own steps cancel.
float shared_step(const std::vector<cv::Vec3f>& steps) {
  constexpr std::size_t fewest = 12;
  if (steps.size() < fewest) return 0;
  cv::Vec3f median;
  float lopsided = 0;
  std::vector<float> values(steps.size());
  for (int channel = 0; channel < 3; ++channel) {
    std::ranges::transform(steps, values.begin(), [&](const cv::Vec3f& step) { return step[channel]; });
    median[channel] = quantile(values, 0.5);
    // A black outline may show only along the part that is in front of something bright.
    if (channel == 0) lopsided = std::abs(quantile(values, 0.15) + quantile(values, 0.85)) / 2 - 0.01F;
  }
  std::ranges::transform(steps, values.begin(), [&](const cv::Vec3f& step) { return length(step - median); });
  const float doubt = 4 * quantile(values, 0.5) / std::sqrt(static_cast<float>(steps.size()));
  return std::max(length(median), lopsided) - doubt;
}

/// Video keeps colour at half the resolution, so a step in colour bleeds further than one in brightness.
float least_halo(const cv::Mat3f& picture, const cv::Mat1b& core) {
  const cv::Scalar step =
      cv::mean(picture, core & ~dilated(core, -2)) - cv::mean(picture, dilated(core, 5) & ~dilated(core, 3));
  return std::hypot(step[1], step[2]) < 0.05 ? 1 : 2;
}

std::array<float, directions> halo_widths(const cv::Mat3f& picture, const cv::Mat1b& core) {
  const cv::Mat1f distance = signed_distance(core);
  std::array<Profile, directions> profiles;
  for (const OutlinePoint& point : outline_of(core)) {
    Profile& profile = profiles[direction_of(point.outward)];
    for (int ring = 0; ring < widest_halo; ++ring) {
      const cv::Point2f near = point.position + point.outward * (ring + 0.5F);
      const cv::Point2f far = near + point.outward;
      if (sample_at(distance, far) < ring + 0.8F) break;  // It has come nearer to another stroke.
      profile[ring].push_back(sample_at(picture, far) - sample_at(picture, near));
    }
  }
  const float least_width = least_halo(picture, core);
  std::array<float, directions> widths{};
  for (int direction = 0; direction < directions; ++direction) {
    widths[direction] = least_width;
    for (int ring = 1; ring < widest_halo; ++ring) {
      // Far out only a real edge counts, as that of a thick outline does.
      const float least = ring <= widths[direction] ? 0.016F : 0.04F;
      if (shared_step(profiles[direction][ring]) > least) widths[direction] = ring + 1.F;
    }
  }
  std::array<float, directions> smoothed{};
  for (int direction = 0; direction < directions; ++direction) {
    const float before = widths[(direction + directions - 1) % directions];
    const float after = widths[(direction + 1) % directions];
    smoothed[direction] = std::max({widths[direction], std::min(before, after), std::max(before, after) - 1});
  }
  return smoothed;
}

/// An outline that the frame cuts off is closed along the frame's edge.
cv::Mat1b closed_at_the_edges(const cv::Mat1b& shape) {
  cv::Mat1b closed = shape.clone();
  for (const cv::Mat1b& edge :
       {closed.row(0), closed.row(shape.rows - 1), closed.col(0), closed.col(shape.cols - 1)})
    edge(cv::boundingRect(edge)) = 255;
  return closed;
}

/// The gaps in `shape` that show neither the motion nor the colours of the picture around it.
cv::Mat1b painted_gaps(const FrameStack& stack, const cv::Mat1b& shape) {
  const cv::Mat1b filled = with_holes_filled(closed_at_the_edges(shape));
  const cv::Mat3f around = smooth_fill(masked(stack.mean, dilated(filled, 2)));
  cv::Mat1i labels;
  std::vector<cv::Vec3f> sums(cv::connectedComponents(filled & ~shape, labels, 4));
  for_each_pixel(shape.size(), [&](cv::Point pixel) {
    sums[labels(pixel)] += cv::Vec3f(1, stack.deviation(pixel), length(stack.mean(pixel) - around(pixel)));
  });
  cv::Mat1b gaps(shape.size());
  for_each_pixel(shape.size(), [&](cv::Point pixel) {
    const cv::Vec3f& sum = sums[labels(pixel)];
    const bool is_picture = sum[0] >= 6 && (sum[1] > 0.03F * sum[0] || sum[2] < 0.07F * sum[0]);
    gaps(pixel) = labels(pixel) != 0 && !is_picture ? 255 : 0;
  });
  return gaps;
}

/// One letter's outline may have a break, so that its fill is no gap. It still has the other fills' colour.
cv::Mat1b with_like_paint(const FrameStack& stack, const cv::Mat1b& outline, const cv::Mat1b& fills) {
  if (10 * cv::countNonZero(fills) <= cv::countNonZero(outline)) return fills;
  const cv::Scalar mean = cv::mean(stack.mean, fills);
  const cv::Vec3f paint(mean[0], mean[1], mean[2]);
  const auto is_alike = [&](const cv::Vec3f& colour, float deviation) -> uchar {
    return length(colour - paint) < 0.2F && deviation < 0.06F ? 255 : 0;
  };
  return fills | (map_pixels(is_alike, stack.mean, stack.deviation) & dilated(dilated(outline, 8), -7));
}

/// On a plain, still background the faintest ringing shows, and inpainting more of it costs nothing.
bool is_plain_around(const FrameStack& stack, const cv::Mat1b& shape) {
  const cv::Mat3f smooth = blurred(stack.mean, 1);
  std::vector<cv::Point> around;
  cv::findNonZero(dilated(shape, 9) & ~dilated(shape, 5), around);
  const auto plain = std::ranges::count_if(around, [&](cv::Point pixel) {
    return length(stack.mean(pixel) - smooth(pixel)) < 0.008F && stack.deviation(pixel) < 0.012F;
  });
  return 3 * plain > 2 * std::ssize(around);
}

/// Pixels just outside the cover that are unlike the picture beyond them: a shadow's corners, or bled colour.
cv::Mat1b strays_beside(const FrameStack& stack, const cv::Mat1b& cover) {
  const cv::Mat1b near = dilated(cover, 2);
  const auto is_unlike = [](const cv::Vec3f& colour, const cv::Vec3f& beyond) -> uchar {
    return length((colour - beyond).mul({1, 4, 4})) > 0.07F ? 255 : 0;
  };
  return map_pixels(is_unlike, stack.mean, smooth_fill(masked(stack.mean, near))) & near & ~cover;
}

cv::Mat1b chains_of(const std::vector<EdgePoint>& points, cv::Size size) {
  cv::Mat1b chains = cv::Mat1b::zeros(size);
  for (const EdgePoint& point : points) chains(nearest_pixel(point.position, size)) = 255;
  cv::dilate(chains, chains, cv::Mat());
  return chains;
}

}  // namespace

cv::Mat1b with_halo(const FrameStack& stack, const cv::Mat1b& core) {
  const cv::Mat1b solid = core | with_like_paint(stack, core, painted_gaps(stack, core));
  const std::array<float, directions> widths = halo_widths(stack.mean, solid);
  // The core is swept over the halo's own shape, so that a shadow is covered between the strokes too.
  const int side = 2 * widest_halo + 1;
  cv::Mat1b sweep(side, side);
  for_each_pixel(sweep.size(), [&](cv::Point pixel) {
    const cv::Point2f offset = cv::Point(widest_halo, widest_halo) - pixel;
    sweep(pixel) = cv::norm(offset) <= widths[direction_of(offset)] + 0.3F ? 1 : 0;
  });
  cv::Mat1b grown;
  cv::dilate(solid, grown, sweep);
  if (is_plain_around(stack, grown)) grown = dilated(grown, 3);
  // A soft shadow has no step large enough to end the halo on.
  if (const auto shadow = find_shadow(stack.mean, solid, 1.2F))
    grown |= channel_of(shadow->opacity, 0) > 0.04;
  grown |= dilated(strays_beside(stack, grown), 1);
  grown = dilated(dilated(grown, 2), -2);  // Compression fills the slits between strokes with ringing.
  return grown | painted_gaps(stack, grown);
}

cv::Mat1b hulls_of(const std::vector<EdgePoint>& points, cv::Size size, double least_perimeter) {
  std::vector<std::vector<cv::Point>> chains;
  cv::findContours(chains_of(points, size), chains, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  cv::Mat1b hulls = cv::Mat1b::zeros(size);
  for (const std::vector<cv::Point>& chain : chains) {
    if (cv::arcLength(chain, true) < least_perimeter) continue;
    std::vector<cv::Point> hull;
    cv::convexHull(chain, hull);
    cv::fillConvexPoly(hulls, hull, 255);
  }
  return dilated(hulls, 2);
}

std::vector<EdgePoint> enclosed_points(const std::vector<EdgePoint>& points, const cv::Mat1b& mask) {
  const cv::Mat1b escaping = parts_touching(chains_of(points, mask.size()), ~dilated(mask, 3));
  std::vector<EdgePoint> enclosed;
  std::ranges::copy_if(points, std::back_inserter(enclosed), [&](const EdgePoint& point) {
    return escaping(nearest_pixel(point.position, mask.size())) == 0;
  });
  return enclosed;
}

cv::Mat1b frozen_pixels(const FrameStack& stack, const cv::Mat1b& mask) {
  std::vector<float> around;
  for_each_pixel(mask.size(), [&](cv::Point pixel) {
    if (mask(pixel) == 0) around.push_back(stack.deviation(pixel));
  });
  const float motion = quantile(around, 0.1);
  if (motion < 0.03F) return cv::Mat1b::zeros(mask.size());
  return dilated(dilated(mask & (stack.deviation < std::min(motion / 3, 0.025F)), -1), 1);
}

}  // namespace revisage
