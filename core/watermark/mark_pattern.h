#pragma once

#include <optional>

#include <opencv2/core.hpp>

namespace revisage {

struct MarkSighting {
  cv::Point origin;
  float score = 0;  ///< 1 if every edge of the pattern is there, about 0 by chance.
};

/// Recognises a mark by the directions of its edges alone, so that it is found on any background and at any
/// opacity.
class MarkPattern {
 public:
  /// `grey` shows the mark, and `where` says which of its edges belong to it. Both have the pattern's size.
  MarkPattern(const cv::Mat1f& grey, const cv::Mat1b& where);

  /// Whether the mark has edges enough to be told from chance.
  bool is_distinct() const { return fine_.total_weight > 25; }
  cv::Size size() const { return fine_.weighted.size(); }

  /// The best place in `grey`, which is at least as large as the pattern.
  MarkSighting best_in(const cv::Mat1f& grey) const;

 private:
  struct Level {
    cv::Mat2f weighted;
    float total_weight = 0;
  };
  static Level level_of(const cv::Mat1f& grey, const cv::Mat1f& where);
  static cv::Mat1f scores(const Level& level, const cv::Mat1f& grey);

  Level fine_;
  Level coarse_;
  int reduction_ = 1;
};

}  // namespace revisage
