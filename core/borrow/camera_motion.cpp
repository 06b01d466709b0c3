#include "core/borrow/camera_motion.h"

#include <algorithm>
#include <vector>

#include "core/image/flow.h"
#include "core/image/pixels.h"

namespace revisage {
namespace {

constexpr float sure_cut = 0.09F;
constexpr float faintest_cut = 0.012F;
constexpr float cut_contrast = 3;
constexpr int neighbourhood = 3;
constexpr int point_spacing = 4;

/// Least squares, reweighted on ever tighter scales so that whatever moves in front drops out.
Affine shared_motion(const cv::Mat2f& grey, const cv::Mat2f& flow) {
  const cv::Point2f centre(grey.cols / 2.0F, grey.rows / 2.0F);
  const float radius = std::max(centre.x, centre.y);
  cv::Matx32f motion;
  for (const float tolerance : {100.0F, 2.0F, 1.0F, 0.5F, 0.25F, 0.12F, 0.06F}) {
    cv::Matx33f normal = cv::Matx33f::eye() * 1e-3F;
    cv::Matx32f pull;
    for (int y = 1; y + 1 < grey.rows; y += point_spacing) {
      for (int x = 1; x + 1 < grey.cols; x += point_spacing) {
        const cv::Vec3f terms((x - centre.x) / radius, (y - centre.y) / radius, 1);
        const cv::Vec2f missed = flow(y, x) - cv::Vec2f(motion.t() * terms);
        const float weight = grey(y, x)[1] / (1 + missed.dot(missed) / (tolerance * tolerance));
        normal += terms * terms.t() * weight;
        pull += terms * flow(y, x).t() * weight;
      }
    }
    motion = normal.solve(pull, cv::DECOMP_CHOLESKY);
  }
  const cv::Matx22f change = motion.get_minor<2, 2>(0, 0).t() * (1 / radius);
  return {cv::Matx22f::eye() + change, cv::Point2f(motion(2, 0), motion(2, 1)) - change * centre};
}

}  // namespace

SceneStep step_between(const Sketch& previous, const Sketch& sketch) {
  const cv::Mat2f grey = sketch.grey();
  const cv::Mat2f before = previous.grey();
  const cv::Mat2f flow = FlowSource(grey, {.cell = 6, .smoothness = 2}).flow_to(before);
  const cv::Mat2f moved = warped(before, cv::Mat2f(positions_of({}, grey.size()) + flow));
  return {previous.sketch_from_frame.inverse() * shared_motion(grey, flow) * sketch.sketch_from_frame,
          mean_difference(grey, moved)};
}

bool is_cut(std::span<const SceneStep> steps, int index) {
  std::vector<float> around;
  for (int other = std::max(0, index - neighbourhood);
       other <= index + neighbourhood && other < std::ssize(steps); ++other) {
    if (other != index) around.push_back(steps[other].mismatch);
  }
  if (around.empty()) return steps[index].mismatch > sure_cut;
  std::ranges::sort(around);
  const float usual = around[around.size() / 2];
  return steps[index].mismatch > std::min(faintest_cut + cut_contrast * usual, sure_cut + usual);
}

}  // namespace revisage
