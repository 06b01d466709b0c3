#pragma once

#include <span>
#include <vector>

#include "core/borrow/alignment.h"

namespace revisage {

/// What a set of references says about a window.
struct Fusion {
  MaskedImage picture;
  cv::Mat1f error;                ///< The squared error to expect.
  cv::Mat1f spread;               ///< The references' squared disagreement.
  std::vector<cv::Mat1f> shares;  ///< Of each reference at each pixel.

  /// How far each pixel may be taken as it is: by half where its error is the `tolerance`.
  cv::Mat1f trust(float tolerance = 0.02F) const;
};

/// A weighted mean in which a reference counts less the worse it matches and the more the others contradict
/// it, so that something which passes through one of them is not dragged in.
Fusion fuse(std::span<const AlignedReference> references, cv::Size size);

/// The same mean over the window's `area`, at the frame's own resolution.
MaskedImage fuse_in_detail(std::span<const AlignedReference> references, const Fusion& fusion,
                           const HoleWindow& window);

}  // namespace revisage
