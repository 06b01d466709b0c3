#pragma once

#include <cstdint>

#include <opencv2/core.hpp>

namespace revisage {

/// The pixels to remove from one frame, kept as a crop. Its pixels are shared and never changed.
struct Mask {
  cv::Rect bounds;   ///< Tight around the set pixels, and inside the frame.
  cv::Mat1b pixels;  ///< 255 = remove, 0 = keep; the size of `bounds`.

  /// The non-zero pixels of `image`, whose top left corner lies at `origin` in the frame.
  static Mask from_image(const cv::Mat1b& image, cv::Point origin = {});
  static Mask from_box(cv::Rect box);

  bool empty() const { return bounds.empty(); }
  int area() const { return empty() ? 0 : cv::countNonZero(pixels); }
  bool contains(cv::Point point) const { return bounds.contains(point) && pixels(point - bounds.tl()) != 0; }
  std::uint64_t fingerprint() const;  ///< 0 if empty.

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

  /// The width of the band inside the masks' edge over which a fill fades out; see apply_feather().
  virtual int feather() const { return 0; }
};

}  // namespace revisage
