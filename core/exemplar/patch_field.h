#pragma once

#include <vector>

#include <opencv2/core.hpp>

namespace revisage {

/// One scale of a picture with a hole.
struct ExemplarLevel {
  static constexpr int patch_side = 8;

  cv::Mat4b picture;  ///< RGB, and how rough the texture is at full size, which scaling down would hide.
  cv::Mat1b hole;
  cv::Mat1b unusable;              ///< Pixels that may not be copied, the hole among them.
  cv::Mat1b is_source;             ///< Top left corners of the patches that may be copied,
  std::vector<cv::Point> sources;  ///< and the same as a list.

  static ExemplarLevel from_picture(const cv::Mat3f& colour, const cv::Mat1b& hole,
                                    const cv::Mat1b& unusable);
  ExemplarLevel halved() const;

 private:
  void find_sources();
};

/// Overlapping patches on a grid over the hole, each matched to a patch outside it. Matching and
/// averaging the matches in turn (Wexler, Shechtman and Irani 2007) makes the fill coherent; the matches
/// are searched as in PatchMatch (Barnes and others 2009).
class PatchField {
 public:
  /// Starts from `guess`, the level's picture with something in the hole. `level` must have sources, and
  /// outlive the field.
  PatchField(const ExemplarLevel& level, cv::Mat4b guess);

  /// Starts from the field of the level at half the size.
  PatchField(const ExemplarLevel& level, const PatchField& coarse);

  void improve(int rounds);

  /// The average of the matched patches of `colour` wherever the grid covers it, which includes the
  /// pixels next to the hole; elsewhere `colour` itself.
  cv::Mat3f rendered(const cv::Mat3f& colour) const;

 private:
  struct Match {
    cv::Point cell;  ///< In the grid.
    cv::Point target;
    cv::Point source;
    int cost = 0;
    float trust = 1;  ///< Patches nearer the rim know more.
  };

  void lay_grid();
  void search(Match& match);
  void consider(Match& match, cv::Point source) const;
  void update_picture();
  template <class Pixel>
  cv::Mat4f weighted_sums(const cv::Mat_<Pixel>& image, cv::Mat1f& weights) const;

  const ExemplarLevel* level_;
  cv::Mat4b picture_;
  cv::RNG random_;
  std::vector<Match> matches_;
  cv::Mat1i match_of_cell_;  ///< -1 where the grid is away from the hole.
};

}  // namespace revisage
