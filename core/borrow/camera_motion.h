#pragma once

#include <span>

#include "core/borrow/sketch.h"

namespace revisage {

/// How the scene changes from one frame to the next.
struct SceneStep {
  Affine previous_from_frame;  ///< The motion that most of the picture shares.
  float mismatch = 0;          ///< The difference in brightness that no motion explains.
};

SceneStep step_between(const Sketch& previous, const Sketch& sketch);

/// Whether step `index` is a cut: a mismatch far above that of the steps around it.
bool is_cut(std::span<const SceneStep> steps, int index);

}  // namespace revisage
