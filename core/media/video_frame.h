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
  struct Planes;  ///< Known only inside this module.

  VideoFrame() = default;
  explicit VideoFrame(Planes planes);

  /// True only for a frame that was made without planes. No other function may be called on one.
  bool empty() const { return !planes_; }

  cv::Size size() const;

  /// RGB in 0..1 at the source's full precision. Only `area`, which lies inside the frame, is converted,
  /// and a pixel's value does not depend on the area that it was asked for in.
  cv::Mat3f colour(cv::Rect area) const;
  /// The same scaled down, at a cost that goes with the smaller size. Chroma is placed to within a pixel.
  cv::Mat3f colour(cv::Rect area, cv::Size reduced) const;

  /// The whole frame as 8-bit RGB, scaled to `size`: for display and for thumbnails. HDR is tone-mapped.
  cv::Mat3b picture(cv::Size size) const;

  /// A copy in which only the samples that the patches cover differ. Alpha is left as it is.
  VideoFrame patched(std::span<const Patch> patches) const;

  /// The patches alone, on a transparent frame of this size and orientation.
  VideoFrame overlay_of(std::span<const Patch> patches) const;

  /// Whether the file is damaged here, so that some or all of the picture stands in for the real one.
  bool damaged() const;

  bool has_same_samples(const VideoFrame& other) const;

  const Planes& planes() const { return *planes_; }

 private:
  std::shared_ptr<const Planes> planes_;
};

}  // namespace revisage
