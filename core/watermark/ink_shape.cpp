#include "core/watermark/ink_shape.h"

#include <climits>

#include <opencv2/imgproc.hpp>
#include <opencv2/imgproc/detail/gcgraph.hpp>

#include "core/numeric/grid_solver.h"
#include "core/watermark/pixel_tools.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

constexpr float length_cost = 0.07F;
constexpr float cost_unit = 1024;  // Whole numbers keep the flow exact.

/// How much worse it explains the step from `outside` to `inside` that the ink begins there than that
/// it does not: -1 for a perfect match, 1 for no step where one should show.
float mismatch(const cv::Vec3f& outside, const cv::Vec3f& inside, const cv::Vec3f& change) {
  const cv::Vec3f step = inside - outside;
  const float with_ink = length(step - change);
  const float without = length(step);
  return (with_ink - without) / (0.015F + std::max(length(change), 0.7F * (with_ink + without)));
}

/// The costs of an outline between each pair of pixels, with the ink on its second or its first pixel.
struct OutlineCosts {
  PixelPairs<float> entering;
  PixelPairs<float> leaving;
};

OutlineCosts outline_costs(const cv::Mat3f& picture, const Ink& ink, const std::vector<EdgePoint>& points) {
  const cv::Mat1f agreements = agreement_map(picture.size(), ink, points);
  const int reach = std::max(cvRound((ink.edge_width - 0.6F) / 2), 1);
  const float steepest_share = 1 / (ink.edge_width - 1);
  const auto zeros = [&] {
    return PixelPairs<float>{cv::Mat1f::zeros(picture.size()), cv::Mat1f::zeros(picture.size())};
  };
  OutlineCosts costs{zeros(), zeros()};
  const auto at = [&](cv::Point pixel) {
    return picture(std::clamp(pixel.y, 0, picture.rows - 1), std::clamp(pixel.x, 0, picture.cols - 1));
  };
  for_each_pair(picture.size(), [&](int axis, cv::Point first, cv::Point second) {
    const auto cost = [&](cv::Point outer, cv::Point inner) {
      const cv::Point stride = (inner - outer) * reach;
      const cv::Vec3f outside = at(outer - stride);
      const cv::Vec3f change = ink.change(outside, first);
      // The wide step says whether the ink begins about here, and the narrow one exactly where.
      const float wide =
          std::min(mismatch(outside, at(inner + stride), change), mismatch(outside, at(inner), change));
      const float both = 0.65F * wide + 0.35F * mismatch(at(outer), at(inner), steepest_share * change);
      return length_cost +
             both * (both < 0 ? 0.3F + 1.25F * std::min(agreements(first), agreements(second)) : 1);
    };
    const float entering = cost(first, second);
    const float leaving = cost(second, first);
    const float shortfall = std::max(length_cost - entering - leaving, 0.F) / 2;
    costs.entering.along(axis)(first) = entering + shortfall;
    costs.leaving.along(axis)(first) = leaving + shortfall;
  });
  return costs;
}

/// Under an ink only some colours are possible: nothing is black under a white one.
cv::Mat1f area_costs(const cv::Mat3f& picture, const Ink& ink) {
  cv::Mat1f costs(picture.size());
  for_each_pixel(picture.size(), [&](cv::Point pixel) {
    const float amount = ink.amount_at(pixel);
    const cv::Vec3f shining_through = rgb_from_ycc * (picture(pixel) - amount * ink.tint);
    float excess = 0;
    for (const float value : shining_through.val)
      excess = std::max({excess, -value, value - 1 + amount * ink.opacity});
    costs(pixel) = std::clamp(excess - 0.1F, 0.F, 0.1F);
  });
  return costs;
}

cv::Mat1b cheapest_shape(const OutlineCosts& costs, const cv::Mat1f& area_costs, const cv::Mat1b& mask) {
  const int count = static_cast<int>(mask.total());
  cv::detail::GCGraph<int> graph(count, 4 * count);
  const auto index_of = [&](cv::Point pixel) { return pixel.y * mask.cols + pixel.x; };
  // A cut takes only costs that are not negative. What is taken off one way round and added to the other
  // becomes a cost of the two pixels themselves.
  std::vector<int> ink_cost(count, 1);
  for (int index = 0; index < count; ++index) graph.addVtx();
  for_each_pair(mask.size(), [&](int axis, cv::Point first, cv::Point second) {
    const int entering = cvRound(cost_unit * costs.entering.along(axis)(first));
    const int leaving = cvRound(cost_unit * costs.leaving.along(axis)(first));
    const int shift = std::min(entering, 0) - std::min(leaving, 0);
    ink_cost[index_of(second)] += shift;
    ink_cost[index_of(first)] -= shift;
    graph.addEdges(index_of(first), index_of(second), leaving + shift, entering - shift);
  });
  for_each_pixel(mask.size(), [&](cv::Point pixel) {
    const int cost = mask(pixel) != 0 ? ink_cost[index_of(pixel)] + cvRound(cost_unit * area_costs(pixel))
                                      : 20 * static_cast<int>(cost_unit);
    graph.addTermWeights(index_of(pixel), std::max(-cost, 0), std::max(cost, 0));
  });
  graph.maxFlow();
  cv::Mat1b shape(mask.size());
  for_each_pixel(mask.size(),
                 [&](cv::Point pixel) { shape(pixel) = graph.inSourceSegment(index_of(pixel)) ? 255 : 0; });
  return shape;
}

struct Part {
  float evidence = 0;
  float outline = 0;
  float clarity() const { return evidence / std::max(outline, 1.F); }
};

std::vector<Part> measure_parts(const OutlineCosts& costs, const cv::Mat1i& labels, int count) {
  std::vector<Part> parts(count);
  for_each_pair(labels.size(), [&](int axis, cv::Point first, cv::Point second) {
    if (labels(first) == labels(second)) return;
    Part& part = parts[std::max(labels(first), labels(second))];
    part.evidence -= (labels(first) == 0 ? costs.entering : costs.leaving).along(axis)(first);
    part.outline += 1;
  });
  return parts;
}

float room_along(const cv::Mat1f& distance, cv::Point2f start, cv::Point2f direction, float sign) {
  constexpr int most_half_steps = 16;
  int half_steps = 1;
  const auto depth = [&](int steps) {
    return sign * sample_at(distance, start + direction * (0.5F * steps));
  };
  while (half_steps < most_half_steps && depth(half_steps + 1) > depth(half_steps) + 0.05F) ++half_steps;
  return 0.5F * half_steps;
}

}  // namespace

cv::Mat1f agreement_map(cv::Size size, const Ink& ink, const std::vector<EdgePoint>& points) {
  cv::Mat1f map = cv::Mat1f::zeros(size);
  for (const EdgePoint& point : points) {
    map(nearest_pixel(point.position, size)) =
        squared(point.steadiness) * std::max(agreement(ink, point, 0), agreement(ink, point, 1));
  }
  cv::dilate(map, map, cv::Mat());
  return map;
}

InkShape trace_ink(const cv::Mat3f& picture, const cv::Mat1b& mask, const Ink& ink,
                   const std::vector<EdgePoint>& points) {
  const OutlineCosts costs = outline_costs(picture, ink, points);
  cv::Mat1i labels;
  const int count = cv::connectedComponents(cheapest_shape(costs, area_costs(picture, ink), mask), labels, 8);
  std::vector<Part> parts = measure_parts(costs, labels, count);

  // Specks of a still scene match by chance, but less clearly than the overlay does.
  std::vector<Weighted> clarities;
  clarities.reserve(parts.size());
  for (const Part& part : parts) clarities.push_back({part.clarity(), std::max(part.evidence, 0.F)});
  const float usual = weighted_median(clarities);

  for (Part& part : parts) {
    if (part.evidence < 1.5F + 10 * std::max(1 - part.clarity() / std::max(0.8F * usual, 0.01F), 0.F))
      part = {};
  }
  InkShape shape{ink, cv::Mat1b(mask.size())};
  for_each_pixel(mask.size(),
                 [&](cv::Point pixel) { shape.pixels(pixel) = parts[labels(pixel)].outline > 0 ? 255 : 0; });
  return shape;
}

InkShape retrace_ink(const FrameStack& stack, const cv::Mat1b& mask, const Ink& ink,
                     const std::vector<EdgePoint>& points) {
  const cv::Size small(stack.size().width / 6 + 1, stack.size().height / 6 + 1);
  cv::Mat3f sum = cv::Mat3f::zeros(stack.size());
  cv::Mat1f total = cv::Mat1f::zeros(stack.size());
  for (const cv::Mat3f& frame : stack.frames) {
    cv::Mat3f coarse;
    cv::resize(frame, coarse, small, 0, 0, cv::INTER_AREA);
    cv::Mat1f weights(small);
    for_each_pixel(small, [&](cv::Point pixel) {
      weights(pixel) = squared(ink.tint - ink.opacity * coarse(pixel)) + 1e-4F;
    });
    cv::resize(blurred(weights, 0.8), weights, stack.size());
    total += weights;
    for_each_pixel(stack.size(), [&](cv::Point pixel) { sum(pixel) += weights(pixel) * frame(pixel); });
  }
  for_each_pixel(stack.size(), [&](cv::Point pixel) { sum(pixel) /= total(pixel); });
  return trace_ink(sum, mask, ink, points);
}

std::vector<OutlinePoint> outline_of(const cv::Mat1b& shape) {
  const cv::Mat1f distance = signed_distance(shape);
  const cv::Mat1f smooth = blurred(distance, 0.8);
  std::vector<OutlinePoint> points;
  for_each_pair(shape.size(), [&](int /*axis*/, cv::Point first, cv::Point second) {
    if (shape(first) == shape(second)) return;
    const cv::Point2f position = cv::Point2f(first + second) / 2;
    const auto slope = [&](cv::Point2f step) {
      return sample_at(smooth, position + step) - sample_at(smooth, position - step);
    };
    const cv::Point2f gradient(slope({0.5F, 0}), slope({0, 0.5F}));
    if (cv::norm(gradient) < 0.15) return;
    const cv::Point2f outward = gradient / cv::norm(gradient);
    points.push_back({position, outward, room_along(distance, position, -outward, -1),
                      room_along(distance, position, outward, 1)});
  });
  return points;
}

}  // namespace revisage
