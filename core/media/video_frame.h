#pragma once

#include <memory>
#include <span>

#include <opencv2/core.hpp>

#include "core/image/patch.h"

namespace revisage {

/// A decoded frame in the source's own planes. It is immutable, cheap to copy and safe to share between
/// threads. Positions are in upright pixels: rotation and mirroring applied, pixel aspect not.
class VideoFrame {
 public:
  cv::Size size() const;

  /// RGB in 0..1 at the source's full precision. Only `area`, which lies inside the frame, is converted,
  /// and a pixel's value does not depend on the area that it was asked for in.
  cv::Mat3f colour(cv::Rect area) const;

  /// The whole frame as 8-bit RGB, scaled to `size`: for display and for thumbnails.
  cv::Mat3b picture(cv::Size size) const;

  /// A copy in which only the samples that the patches cover differ.
  VideoFrame patched(std::span<const Patch> patches) const;

 private:
  struct Planes;
  std::shared_ptr<const Planes> planes_;
};

}  // namespace revisage
