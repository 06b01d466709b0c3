#include "core/mask/mask_sequences.h"

#include <format>
#include <utility>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/memo.h"
#include "core/mask/mask_operations.h"

namespace revisage {
namespace {

class ConstantMasks final : public MaskSequence {
 public:
  explicit ConstantMasks(Mask mask) : mask_(std::move(mask)), fingerprint_(mask_.fingerprint()) {}

  Mask at(int /*frame*/) const override { return mask_; }
  std::uint64_t fingerprint(int /*frame*/) const override { return fingerprint_; }

 private:
  Mask mask_;
  std::uint64_t fingerprint_;
};

class LimitedMasks final : public MaskSequence {
 public:
  LimitedMasks(SharedMasks masks, FrameRange range) : masks_(std::move(masks)), range_(range) {}

  Mask at(int frame) const override { return range_.contains(frame) ? masks_->at(frame) : Mask(); }
  std::uint64_t fingerprint(int frame) const override {
    return range_.contains(frame) ? masks_->fingerprint(frame) : 0;
  }
  int feather() const override { return masks_->feather(); }

 private:
  SharedMasks masks_;
  FrameRange range_;
};

class UnitedMasks final : public MaskSequence {
 public:
  explicit UnitedMasks(std::vector<SharedMasks> parts) : parts_(std::move(parts)) {}

  Mask at(int frame) const override {
    return *recent_.get(fingerprint(frame), {}, [&] {
      Mask all;
      for (const SharedMasks& part : parts_) all = united(all, part->at(frame));
      return all;
    });
  }

  std::uint64_t fingerprint(int frame) const override {
    std::uint64_t all = 0;
    for (const SharedMasks& part : parts_) {
      const std::uint64_t one = part->fingerprint(frame);
      if (one != 0) all = all == 0 ? one : Hash().add(all).add(one).value();
    }
    return all;
  }

 private:
  std::vector<SharedMasks> parts_;
  Memo<std::uint64_t, Mask> recent_{masks_in_memory};
};

}  // namespace

SharedMasks constant_masks(Mask mask) {
  return std::make_shared<ConstantMasks>(std::move(mask));
}

SharedMasks box_masks(std::span<const cv::Rect> boxes, cv::Size frame) {
  Mask all;
  for (const cv::Rect& box : boxes) {
    const cv::Rect inside = box & cv::Rect({}, frame);
    if (inside.empty()) {
      throw Error(std::format("the box {},{},{},{} covers nothing of the {}x{} picture", box.x, box.y,
                              box.width, box.height, frame.width, frame.height));
    }
    all = united(all, Mask::from_box(inside));
  }
  return constant_masks(all);
}

SharedMasks limited_masks(SharedMasks masks, FrameRange range) {
  return std::make_shared<LimitedMasks>(std::move(masks), range);
}

SharedMasks united_masks(std::vector<SharedMasks> parts) {
  if (parts.size() == 1) return parts.front();
  return std::make_shared<UnitedMasks>(std::move(parts));
}

}  // namespace revisage
