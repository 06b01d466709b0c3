#pragma once

#include "core/pipeline/inspection.h"
#include "core/pipeline/overlay_stage.h"

namespace revisage {

/// How one frame was filled, and what was decided there about the selected layer.
struct Findings {
  Inspection inspection;
  OverlayVerdict verdict;
};

}  // namespace revisage
