#include "core/mask/keyed_masks.h"

#include <utility>

#include "core/base/hash.h"
#include "core/base/memo.h"
#include "core/mask/mask_operations.h"

namespace revisage {
namespace {

class KeyedMasks final : public MaskSequence {
 public:
  KeyedMasks(Keyframes keyframes, MaskEdge edge, cv::Size size)
      : keyframes_(std::move(keyframes)), edge_(edge), size_(size) {}

  Mask at(int frame) const override {
    return *recent_.get(fingerprint(frame), {}, [&] {
      return grown(shape_of(keyframes_.origin_of(frame), size_), edge_.grow + edge_.feather, size_);
    });
  }

  std::uint64_t fingerprint(int frame) const override {
    const MaskOrigin origin = keyframes_.origin_of(frame);
    if (origin.empty()) return 0;
    Hash hash;
    hash.add(origin.shape->fingerprint()).add(edge_.grow).add(edge_.feather);
    if (origin.target != nullptr && *origin.target != *origin.shape) {
      hash.add(origin.target->fingerprint()).add(origin.share);
    }
    return hash.value();
  }

  int feather() const override { return edge_.feather; }

 private:
  Keyframes keyframes_;
  MaskEdge edge_;
  cv::Size size_;
  Memo<std::uint64_t, Mask> recent_{masks_in_memory};
};

}  // namespace

Mask shape_of(const MaskOrigin& origin, cv::Size frame) {
  if (origin.empty()) return {};
  if (origin.target == nullptr || *origin.target == *origin.shape) return origin.shape->unpacked();
  return morphed(origin.shape->unpacked(), origin.target->unpacked(), origin.share, frame);
}

SharedMasks keyed_masks(Keyframes keyframes, FrameRange span, MaskEdge edge, cv::Size frame) {
  return limited_masks(std::make_shared<KeyedMasks>(std::move(keyframes), edge, frame), span);
}

Keyframes keyframes_from(const MaskSequence& masks, int frame_count, const Task& task) {
  std::vector<Keyframe> keyframes;
  for (int frame = 0; frame < frame_count; ++frame) {
    task.report({"Reading masks", frame, frame_count});
    if (frame > 0 && masks.fingerprint(frame) == masks.fingerprint(frame - 1)) continue;
    const PackedMask shape(masks.at(frame));
    if (shape != (keyframes.empty() ? PackedMask() : keyframes.back().shape)) {
      keyframes.push_back({.frame = frame, .shape = shape, .reach = Reach::forward});
    }
  }
  return Keyframes(std::move(keyframes));
}

}  // namespace revisage
