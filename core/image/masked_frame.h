#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "core/base/task.h"
#include "core/image/affine.h"
#include "core/image/masked_image.h"

namespace revisage {

/// A frame with its holes, read a part at a time. Immutable, and safe to share between threads.
class MaskedFrame {
 public:
  virtual ~MaskedFrame() = default;

  virtual cv::Size size() const = 0;
  /// `area` lies inside the frame, and its sides are multiples of `shrink`, by which it is scaled down.
  virtual MaskedImage read(cv::Rect area, int shrink) const = 0;

  cv::Rect bounds() const { return {{}, size()}; }
};

class StoredFrame : public MaskedFrame {
 public:
  explicit StoredFrame(MaskedImage image) : image_(std::move(image)) {}

  cv::Size size() const override { return image_.size(); }
  MaskedImage read(cv::Rect area, int shrink) const override;

 private:
  MaskedImage image_;
};

/// The frames of a clip, with their holes. Safe to use from several threads.
class Footage {
 public:
  virtual ~Footage() = default;

  virtual int frame_count() const = 0;
  virtual std::shared_ptr<const MaskedFrame> frame(int number, const Task& task) const = 0;
};

class StoredFootage : public Footage {
 public:
  void add(MaskedImage image) { frames_.push_back(std::make_shared<StoredFrame>(std::move(image))); }

  int frame_count() const override { return static_cast<int>(frames_.size()); }
  std::shared_ptr<const MaskedFrame> frame(int number, const Task& /*task*/) const override {
    return frames_.at(number);
  }

 private:
  std::vector<std::shared_ptr<const MaskedFrame>> frames_;
};

/// Where each pixel of a picture of `size` lands.
cv::Mat2f positions_of(const Affine& map, cv::Size size);

/// The frame at `positions`, which lie about `step` pixels apart; unknown outside the frame.
MaskedImage view_at(const MaskedFrame& frame, const cv::Mat2f& positions, float step);
/// The same at full resolution, with the fine detail that bilinear sampling would soften.
MaskedImage sharp_view_at(const MaskedFrame& frame, const cv::Mat2f& positions);
MaskedImage view_of(const MaskedFrame& frame, const Affine& frame_from_view, cv::Size size);

/// Averages when it shrinks, and interpolates when it enlarges.
cv::Mat resized(const cv::Mat& image, cv::Size size);

}  // namespace revisage
