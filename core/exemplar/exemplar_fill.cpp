#include "core/exemplar/exemplar_fill.h"

#include <algorithm>
#include <deque>

#include <opencv2/imgproc.hpp>

#include "core/exemplar/line_fill.h"
#include "core/exemplar/patch_field.h"
#include "core/image/affine.h"
#include "core/numeric/grid_solver.h"

namespace revisage {
namespace {

constexpr std::size_t fewest_sources = 40;
constexpr int largest_guided_hole = 5000;  // In pixels; a larger hole gets its guide at a smaller scale.

float depth_of(const cv::Mat1b& hole) {
  cv::Mat1f depth;
  cv::distanceTransform(hole, depth, cv::DIST_L2, 3);
  return static_cast<float>(std::min<double>(cv::norm(depth, cv::NORM_INF), hole.rows + hole.cols));
}

/// The coarsest level comes first.
std::deque<ExemplarLevel> pyramid_of(ExemplarLevel finest) {
  std::deque<ExemplarLevel> levels{std::move(finest)};
  while (cv::countNonZero(levels.front().hole) > largest_guided_hole) {
    ExemplarLevel half = levels.front().halved();
    if (half.sources.size() < fewest_sources) break;
    levels.push_front(std::move(half));
  }
  return levels;
}

cv::Rect around(const cv::Mat1b& hole, int margin) {
  return expanded(cv::boundingRect(hole), margin) & cv::Rect({}, hole.size());
}

cv::Mat membrane(const cv::Mat& picture, const cv::Mat1b& hole) {
  cv::Mat1f anchors(hole.size(), GridSolver::firm);
  anchors.setTo(1e-7, hole);
  cv::Mat targets = picture.clone();
  targets.setTo(cv::mean(picture, hole == 0), hole);
  return GridSolver(anchors).solve_channels(targets, 2e-3F);
}

/// The level's picture in 0..1, with the likeliest shapes and roughness in the hole, but no texture.
cv::Mat4f guide_for(const ExemplarLevel& level) {
  cv::Mat4f guide;
  level.picture.convertTo(guide, CV_32F, 1.0 / 255);
  const cv::Rect area = around(level.hole, 8);
  cv::Mat inner = guide(area);
  membrane(inner, level.hole(area)).copyTo(inner);
  cv::Mat3f colour;
  cv::cvtColor(inner, colour, cv::COLOR_RGBA2RGB);
  cv::mixChannels(fill_along_lines(colour, level.hole(area)), inner, {0, 0, 1, 1, 2, 2});
  return guide;
}

/// Keeps the detail of `texture`, but meets `colour` at the rim and follows `shapes` at large.
cv::Mat3f blended(const cv::Mat3f& texture, const cv::Mat3f& shapes, const cv::Mat3f& colour,
                  const cv::Mat1b& hole) {
  const float reach = std::clamp(depth_of(hole) / 12, 1.5F, 4.F);
  cv::Mat1f anchors(hole.size(), GridSolver::firm);
  anchors.setTo(1 / (reach * reach), hole);
  cv::Mat3f targets = colour.clone();
  shapes.copyTo(targets, hole);
  return texture + GridSolver(anchors).solve_channels(targets - texture, 3e-3F);
}

cv::Mat3f enlarged(const cv::Mat4f& guide, int factor, cv::Rect area) {
  const double offset = (factor - 1) / 2.0;
  const cv::Matx23d small_from_area(1, 0, area.x - offset, 0, 1, area.y - offset);
  cv::Mat3f small;
  cv::cvtColor(guide, small, cv::COLOR_RGBA2RGB);
  cv::Mat3f result;
  cv::warpAffine(small, result, small_from_area * (1.0 / factor), area.size(),
                 cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
  return result;
}

}  // namespace

cv::Mat3f fill_from_surroundings(const cv::Mat3f& colour, const cv::Mat1b& hole,
                                 const ExemplarOptions& options, const Task& task) {
  cv::Mat3f result = colour.clone();
  if (cv::countNonZero(hole) == 0) return result;
  const cv::Rect area = around(hole, 2);

  ExemplarLevel finest = ExemplarLevel::from_picture(colour, hole, options.unusable);
  if (finest.sources.size() < fewest_sources) {
    membrane(colour(area), hole(area)).copyTo(result(area), hole(area));
    return result;
  }
  const std::deque<ExemplarLevel> levels = pyramid_of(std::move(finest));
  const cv::Mat4f guide = guide_for(levels.front());
  cv::Mat4b guess;
  guide.convertTo(guess, CV_8U, 255);
  PatchField field(levels.front(), guess);
  field.improve(2);
  for (std::size_t index = 1; index < levels.size(); ++index) {
    task.throw_if_stopped();
    field = PatchField(levels[index], field);
    field.improve(2);
  }
  const cv::Mat3f shapes = enlarged(guide, 1 << (levels.size() - 1), area);
  const cv::Mat3f fill = blended(field.rendered(colour)(area), shapes, colour(area), hole(area));
  cv::Mat(cv::min(cv::max(fill, 0), 1)).copyTo(result(area), hole(area));
  return result;
}

}  // namespace revisage
