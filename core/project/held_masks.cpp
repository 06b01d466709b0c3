#include "core/project/held_masks.h"

namespace revisage {

Keyframes keyframes_holding(std::span<const HeldMask> holds, int frame_count) {
  std::vector<Keyframe> keyframes;
  for (const auto& [frames, mask] : holds) {
    keyframes.push_back({.frame = frames.first, .shape = PackedMask(mask), .reach = Reach::forward});
    // If the next hold starts on this frame, it takes the place of the empty keyframe.
    if (frames.last + 1 < frame_count)
      keyframes.push_back({.frame = frames.last + 1, .reach = Reach::forward});
  }
  return Keyframes(std::move(keyframes));
}

}  // namespace revisage
