#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/media/libav.h"

namespace revisage {

/// How the chroma samples of a subsampled picture spread over the pixels of an area: bilinearly from where
/// they are sited, and in interlaced 4:2:0 within their own field.
class ChromaGrid {
 public:
  ChromaGrid(const AVFrame& picture, cv::Rect area);

  /// The samples that the area's pixels depend on. Every matrix of samples below has this size.
  cv::Rect window() const { return {columns_.first, rows_.first, columns_.count, rows_.count}; }

  cv::Mat1f pixels_from(const cv::Mat1f& samples) const;

  /// The samples that belong to one of the selected pixels.
  cv::Mat1b owners_of(const cv::Mat1b& pixels) const;

  /// The change to the `movable` samples that comes closest, in weighted least squares, to changing the
  /// pixels by `wanted`.
  cv::Mat1f fit(const cv::Mat1f& wanted, const cv::Mat1f& weight, const cv::Mat1b& movable) const;

 private:
  /// A pixel is `before` and `after` mixed by `share`. Indices count from Axis::first.
  struct Tap {
    int before;
    int after;
    int owner;
    float share;
  };
  struct Axis {
    std::vector<Tap> taps;
    int first = 0;
    int count = 0;
  };

  static Axis make_axis(cv::Range pixels, int samples, int shift, float site, bool fields);

  /// The transpose of pixels_from().
  cv::Mat1f gathered(const cv::Mat1f& pixels) const;

  Axis columns_;
  Axis rows_;
};

}  // namespace revisage
