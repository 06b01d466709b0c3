#pragma once

#include <opencv2/core.hpp>

namespace revisage {

/// A picture with gaps: each pixel is (known * RGB, known), with `known` in 0..1. Scaling and warping it are
/// plain linear filters, and can never leak what lies under a mask.
using MaskedImage = cv::Mat4f;

/// Set pixels of `hole` become unknown.
MaskedImage masked(const cv::Mat3f& colour, const cv::Mat1b& hole);
/// `picture` is RGB, in bytes or in 0..1.
MaskedImage wholly_known(const cv::Mat& picture);
MaskedImage weighted(const cv::Mat3f& colour, const cv::Mat1f& known);

cv::Mat1f known_of(const MaskedImage& image);
/// Black where nothing is known.
cv::Mat3f colour_of(const MaskedImage& image);
/// `front` where it is known, and `back` in its gaps.
cv::Mat3f over(const MaskedImage& front, const cv::Mat3f& back);
MaskedImage over(const MaskedImage& front, const MaskedImage& back);
/// Known less, by `share`.
MaskedImage faded(const MaskedImage& image, const cv::Mat1f& share);
/// With `light` added to its colours.
MaskedImage relit(const MaskedImage& image, const cv::Mat3f& light);
/// a - b, known where both are.
MaskedImage difference(const MaskedImage& a, const MaskedImage& b);

/// Closes the gaps with a smooth membrane. All zero if nothing is known.
cv::Mat3f smooth_fill(const MaskedImage& image);
/// Closes the gaps with `guess`, whose light is bent to meet the known pixels without a seam.
cv::Mat3f seamless_fill(const MaskedImage& image, const cv::Mat3f& guess);

inline float brightness(const cv::Vec4f& pixel) {
  return 0.3F * pixel[0] + 0.55F * pixel[1] + 0.15F * pixel[2];
}

}  // namespace revisage
