#include "core/pipeline/overlay_search.h"

namespace revisage {

std::vector<OverlayProposal> find_overlays(const std::shared_ptr<const Video>& /*video*/,
                                           const Task& /*task*/) {
  throw Error("Finding overlays is not available yet");
}

std::vector<HeldMask> find_elsewhere(const std::shared_ptr<const Video>& /*video*/, int /*frame*/,
                                     const Mask& /*example*/, const Task& /*task*/) {
  throw Error("Finding a mark elsewhere is not available yet");
}

}  // namespace revisage
