#pragma once

#include <vector>

#include <opencv2/core.hpp>

namespace revisage {

/// The same area of several frames, in luma and colour differences. Averaging them blurs what moves and
/// leaves an overlay sharp.
struct FrameStack {
  explicit FrameStack(std::vector<cv::Mat3f> ycc_frames);

  cv::Size size() const { return mean.size(); }
  int count() const { return static_cast<int>(frames.size()); }
  FrameStack cropped(cv::Rect area) const;

  std::vector<cv::Mat3f> frames;
  cv::Mat3f mean;
  cv::Mat1f deviation;  ///< How far a pixel strays from its mean: the root of the mean square.
};

/// A point on an edge of a stack's mean picture.
struct EdgePoint {
  cv::Point2f position;
  cv::Point2f sides[2];  ///< Where the edge's slope has ended, each way.
  cv::Vec3f colours[2];  ///< The mean picture there.
  float width = 0;       ///< The step over the steepest slope, in pixels; 2 for the sharpest edge.
  float motion = 0;      ///< The larger deviation over time of the two sides.
  float sway = 0;        ///< How far it moves over time, in pixels.
  float steadiness = 1;  ///< The share of the frames that show it about as the mean picture does.
  float weight = 0;      ///< High for an edge that is clear and steady, as an overlay's are.

  cv::Vec3f step() const { return colours[1] - colours[0]; }
};

/// Whether the edge is as steady, sharp and clear as those of drawn shapes are.
bool is_graphic(const EdgePoint& point);

std::vector<EdgePoint> find_edge_points(const FrameStack& stack, const cv::Mat1b& where);

/// At most `count` points, spread evenly over the list.
template <class Point>
std::vector<Point> thinned(const std::vector<Point>& points, std::size_t count) {
  if (points.size() <= count) return points;
  std::vector<Point> kept;
  kept.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    kept.push_back(points[(2 * index + 1) * points.size() / (2 * count)]);
  }
  return kept;
}

/// How strongly a frame shows the edges; 1 is as strongly as the mean picture that they are from.
float edge_strength(const cv::Mat3f& frame, const std::vector<EdgePoint>& points);

/// The same for one edge.
float shown_share(const cv::Mat3f& frame, const EdgePoint& point);

}  // namespace revisage
