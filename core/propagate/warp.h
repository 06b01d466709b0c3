#pragma once

#include <opencv2/core.hpp>

#include "core/image/affine.h"
#include "core/mask/mask.h"

namespace revisage {

/// A map between two pictures: an affine one, plus a smooth offset that is stored for a window of the first
/// picture and continues beyond it as it is at the window's edge.
struct Warp {
  Affine affine;
  cv::Rect window;
  cv::Mat2f offset;  ///< The size of the window, or empty for none.

  cv::Mat2f operator()(const cv::Mat2f& positions) const;

  /// This map after `first`, stored for `area`.
  Warp after(const Warp& first, cv::Rect area) const;
};

/// The position of each pixel of `area`.
cv::Mat2f grid_of(cv::Rect area);

/// `mask` looked up at `positions`. One that touches the frame's border goes on beyond it, as an arm does.
cv::Mat1b mask_at(const Mask& mask, const cv::Mat2f& positions, cv::Size frame);

/// The warp that best explains `flow`, which covers `window`, where `trust` is above 0. Its affine part
/// ignores outliers, and its offset is smooth over `smoothing` pixels.
Warp fit_warp(const cv::Mat2f& flow, const cv::Mat1f& trust, cv::Rect window, float smoothing);

}  // namespace revisage
