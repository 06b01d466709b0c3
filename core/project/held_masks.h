#pragma once

#include <span>

#include "core/mask/keyframes.h"
#include "core/pipeline/overlay_search.h"

namespace revisage {

/// A hold keyframe where each mask starts, and an empty one where a gap does. `holds` are in order.
Keyframes keyframes_holding(std::span<const HeldMask> holds, int frame_count);

}  // namespace revisage
