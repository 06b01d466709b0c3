#pragma once

#include <vector>

#include <opencv2/core.hpp>

namespace revisage {

/// A value for each pair of neighbouring pixels: (x, y) holds the pair with (x + 1, y) in `right` and
/// the pair with (x, y + 1) in `down`. The last column of one and the last row of the other are unused.
template <class Value>
struct PixelPairs {
  cv::Mat_<Value> right;
  cv::Mat_<Value> down;

  cv::Mat_<Value>& along(int axis) { return axis == 0 ? right : down; }
  const cv::Mat_<Value>& along(int axis) const { return axis == 0 ? right : down; }
};

/// The step from each pixel to its neighbours; 0 where there is none.
template <class Value>
PixelPairs<Value> steps_of(const cv::Mat_<Value>& image) {
  PixelPairs<Value> steps{cv::Mat_<Value>::zeros(image.size()), cv::Mat_<Value>::zeros(image.size())};
  const int width = image.cols;
  const int height = image.rows;
  if (width > 1) {
    cv::subtract(image.colRange(1, width), image.colRange(0, width - 1), steps.right.colRange(0, width - 1));
  }
  if (height > 1) {
    cv::subtract(image.rowRange(1, height), image.rowRange(0, height - 1),
                 steps.down.rowRange(0, height - 1));
  }
  return steps;
}

/// Finds the image u that minimises
///   sum over pairs (p, q) of link (u[q] - u[p] - step)^2  +  sum over pixels of anchor (u - target)^2
/// by conjugate gradients with a multigrid preconditioner. Some anchor must be positive.
class GridSolver {
 public:
  /// An anchor that holds a pixel at its target, beside links of about 1.
  static constexpr float firm = 1e3F;

  GridSolver(const PixelPairs<float>& links, const cv::Mat1f& anchors);
  /// All links are 1.
  explicit GridSolver(const cv::Mat1f& anchors);

  /// Without `steps`, they are 0. It stops when no pixel moves by more than `tolerance`.
  cv::Mat1f solve(const cv::Mat1f& targets, const PixelPairs<float>& steps = {},
                  float tolerance = 3e-4F) const;
  cv::Mat solve_channels(const cv::Mat& targets, float tolerance = 3e-4F) const;

 private:
  /// All images have a border of zeros, one pixel wide, so that no loop needs a special case.
  struct Level {
    cv::Mat1f right, down, anchor, diagonal, damped_inverse;
  };
  struct Scratch {
    cv::Mat1f load, solution, residual;
  };

  void add_level(Level level);
  void precondition(std::size_t depth, std::vector<Scratch>& scratch) const;
  static void multiply(const Level& level, const cv::Mat1f& image, cv::Mat1f& product);
  static void relax(const Level& level, Scratch& scratch);

  std::vector<Level> levels_;
};

}  // namespace revisage
