#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/image/masked_image.h"

namespace revisage {

/// (brightness, known): a MaskedImage as flow sees it, with the brightness not multiplied by `known`.
cv::Mat2f grey_of(const MaskedImage& image);

struct FlowOptions {
  int cell = 4;          ///< Pixels between the nodes that flow is solved on.
  float smoothness = 1;  ///< Relative to the default.
  int finest_level = 0;  ///< 1 stops at half size, and takes a quarter of the time.
};

/// Dense optical flow that looks only at pixels known in both pictures, and is carried smoothly across the
/// gaps. It is coarse-to-fine, robust to outliers and to a slow change of light, and follows motion of up
/// to about a sixth of the picture's shorter side.
class FlowSource {
 public:
  explicit FlowSource(const cv::Mat2f& grey, FlowOptions options = {});

  /// For each pixel of this picture, the offset to its place in `other`, which has the same size.
  cv::Mat2f flow_to(const cv::Mat2f& other) const;

 private:
  FlowOptions options_;
  cv::Size size_;
  std::vector<cv::Mat4f> levels_;  ///< (brightness, known, d/dx, d/dy), finest first.
};

}  // namespace revisage
