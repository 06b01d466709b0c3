#pragma once

#include <cstdint>

#include <opencv2/core.hpp>

namespace revisage {

/// The pixels to remove from one frame, kept as a crop. Its pixels are shared and never changed.
struct Mask {
  cv::Rect bounds;   ///< Tight around the set pixels, and inside the frame.
  cv::Mat1b pixels;  ///< 255 = remove, 0 = keep; the size of `bounds`.

  bool empty() const { return bounds.empty(); }

  /// A new image of `area`, which may reach beyond the bounds.
  cv::Mat1b within(cv::Rect area) const;
};

/// The mask of every frame of a clip. It is immutable, and safe to use from several threads.
class MaskSequence {
 public:
  virtual ~MaskSequence() = default;

  virtual Mask at(int frame) const = 0;

  /// Stands for the content of at(frame) in cache keys, in every run, and costs next to nothing.
  /// It is 0 if no layer applies there, so that the mask is known to be empty.
  virtual std::uint64_t fingerprint(int frame) const = 0;
};

}  // namespace revisage
