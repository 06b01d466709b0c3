#include "core/numeric/grid_solver.h"

namespace revisage {
namespace {

constexpr int most_iterations = 80;

cv::Mat1f bordered(const cv::Mat1f& image) {
  cv::Mat1f result;
  cv::copyMakeBorder(image, result, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  return result;
}

cv::Rect interior(const cv::Mat& image) {
  return {1, 1, image.cols - 2, image.rows - 2};
}

cv::Size halved(const cv::Mat& image) {
  return {(image.cols - 1) / 2 + 2, (image.rows - 1) / 2 + 2};
}

/// Sums each block of 2 x 2, with a factor for each place in the block.
void sum_blocks(const cv::Mat1f& fine, cv::Mat1f& coarse, const cv::Vec4f& factors) {
  for (int y = 1; y < coarse.rows - 1; ++y) {
    const float* upper = fine[2 * y - 1];
    const float* lower = fine[2 * y];
    float* out = coarse[y];
    for (int x = 1; x < coarse.cols - 1; ++x) {
      out[x] = factors[0] * upper[2 * x - 1] + factors[1] * upper[2 * x] + factors[2] * lower[2 * x - 1] +
               factors[3] * lower[2 * x];
    }
  }
}

cv::Mat1f block_sums(const cv::Mat1f& fine, const cv::Vec4f& factors) {
  cv::Mat1f coarse = cv::Mat1f::zeros(halved(fine));
  sum_blocks(fine, coarse, factors);
  return coarse;
}

void add_enlarged(const cv::Mat1f& coarse, cv::Mat1f& fine) {
  for (int y = 1; y < fine.rows - 1; ++y) {
    const float* in = coarse[(y + 1) / 2];
    float* out = fine[y];
    for (int x = 1; x < fine.cols - 1; ++x) out[x] += in[(x + 1) / 2];
  }
}

}  // namespace

GridSolver::GridSolver(const PixelPairs<float>& links, const cv::Mat1f& anchors) {
  Level finest{.right = bordered(links.right), .down = bordered(links.down), .anchor = bordered(anchors)};
  finest.right.col(anchors.cols) = 0;
  finest.down.row(anchors.rows) = 0;
  add_level(finest);
  // Links between blocks are halved because a block is twice as far from its neighbour.
  while (levels_.back().anchor.rows > 3 || levels_.back().anchor.cols > 3) {
    const Level& fine = levels_.back();
    add_level({.right = block_sums(fine.right, {0, 0.55F, 0, 0.55F}),
               .down = block_sums(fine.down, {0, 0, 0.55F, 0.55F}),
               .anchor = block_sums(fine.anchor, {1, 1, 1, 1})});
  }
}

GridSolver::GridSolver(const cv::Mat1f& anchors)
    : GridSolver({cv::Mat1f::ones(anchors.size()), cv::Mat1f::ones(anchors.size())}, anchors) {}

void GridSolver::add_level(Level level) {
  const cv::Rect inside = interior(level.anchor);
  const cv::Mat1f diagonal(level.anchor(inside) + level.right(inside) + level.down(inside) +
                           level.right(inside - cv::Point(1, 0)) + level.down(inside - cv::Point(0, 1)));
  level.diagonal = bordered(diagonal);
  level.damped_inverse = bordered(cv::Mat1f(0.8F / (diagonal + 1e-12F)));
  levels_.push_back(std::move(level));
}

void GridSolver::multiply(const Level& level, const cv::Mat1f& image, cv::Mat1f& product) {
  const int width = image.cols;
  const int end = width * (image.rows - 1);
  const float* u = image[0];
  const float* right = level.right[0];
  const float* down = level.down[0];
  const float* diagonal = level.diagonal[0];
  float* __restrict out = product[0];
  for (int i = width; i < end; ++i) {
    out[i] = diagonal[i] * u[i] - right[i] * u[i + 1] - right[i - 1] * u[i - 1] - down[i] * u[i + width] -
             down[i - width] * u[i - width];
  }
}

void GridSolver::relax(const Level& level, Scratch& scratch) {
  multiply(level, scratch.solution, scratch.residual);
  const float* inverse = level.damped_inverse[0];
  const float* load = scratch.load[0];
  const float* product = scratch.residual[0];
  float* __restrict solution = scratch.solution[0];
  const std::size_t count = scratch.solution.total();
  for (std::size_t i = 0; i < count; ++i) solution[i] += inverse[i] * (load[i] - product[i]);
}

void GridSolver::precondition(std::size_t depth, std::vector<Scratch>& scratch) const {
  const Level& level = levels_[depth];
  Scratch& here = scratch[depth];
  cv::multiply(here.load, level.damped_inverse, here.solution);
  relax(level, here);
  if (depth + 1 < levels_.size()) {
    multiply(level, here.solution, here.residual);
    cv::subtract(here.load, here.residual, here.residual);
    sum_blocks(here.residual, scratch[depth + 1].load, {1, 1, 1, 1});
    precondition(depth + 1, scratch);
    add_enlarged(scratch[depth + 1].solution, here.solution);
  }
  relax(level, here);
  relax(level, here);
}

cv::Mat1f GridSolver::solve(const cv::Mat1f& targets, const PixelPairs<float>& steps, float tolerance) const {
  std::vector<Scratch> scratch;
  for (const Level& level : levels_) {
    const cv::Size size = level.anchor.size();
    scratch.push_back({cv::Mat1f::zeros(size), cv::Mat1f::zeros(size), cv::Mat1f::zeros(size)});
  }
  const Level& finest = levels_.front();
  const cv::Rect inside = interior(finest.anchor);

  // Solving for the change from the targets keeps firm anchors from drowning the rest in rounding errors.
  cv::Mat1f& residual = scratch[0].load;
  const PixelPairs<float> target_steps = steps_of(targets);
  for (int axis = 0; axis < 2; ++axis) {
    cv::Mat1f pull = target_steps.along(axis);
    if (!steps.right.empty()) pull -= steps.along(axis);
    pull = pull.mul((axis == 0 ? finest.right : finest.down)(inside));
    residual(inside) += pull;
    residual(inside + cv::Point(1 - axis, axis)) -= pull;
  }

  cv::Mat1f solution = bordered(targets);
  cv::Mat1f direction = cv::Mat1f::zeros(solution.size());
  cv::Mat1f product = cv::Mat1f::zeros(solution.size());
  double previous_energy = 1;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    precondition(0, scratch);
    const double energy = residual.dot(scratch[0].solution);
    cv::scaleAdd(direction, energy / previous_energy, scratch[0].solution, direction);
    multiply(finest, direction, product);
    const double curvature = direction.dot(product);
    if (curvature <= 0 || energy <= 0) break;
    const double length = energy / curvature;
    cv::scaleAdd(direction, length, solution, solution);
    cv::scaleAdd(product, -length, residual, residual);
    if (length * cv::norm(direction, cv::NORM_INF) < tolerance) break;
    previous_energy = energy;
  }
  return solution(inside).clone();
}

cv::Mat GridSolver::solve_channels(const cv::Mat& targets, float tolerance) const {
  std::vector<cv::Mat> channels;
  cv::split(targets, channels);
  for (cv::Mat& channel : channels) channel = solve(channel, {}, tolerance);
  cv::Mat result;
  cv::merge(channels, result);
  return result;
}

}  // namespace revisage
