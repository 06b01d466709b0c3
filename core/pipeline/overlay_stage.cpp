#include "core/pipeline/overlay_stage.h"

#include "core/base/hash.h"

namespace revisage {

class OverlayStage::State {
 public:
  RemovalJob job;
};

OverlayStage::OverlayStage(const RemovalJob& job, const Resources& /*resources*/)
    : state_(std::make_unique<State>(job)) {}

OverlayStage::~OverlayStage() = default;

void OverlayStage::analyse(FrameRange /*frames*/, const Task& task) const {
  task.throw_if_stopped();
}

bool OverlayStage::is_analysed(int /*frame*/) const {
  return true;
}

OverlayRemoval OverlayStage::apply(int frame, const VideoFrame& /*source*/, const Task& /*task*/) const {
  OverlayRemoval removal;
  for (const RemovalLayer& layer : state_->job.layers) removal.holes.push_back(layer.masks->at(frame));
  return removal;
}

std::uint64_t OverlayStage::fingerprint(int frame) const {
  Hash hash;
  for (const RemovalLayer& layer : state_->job.layers) hash.add(layer.masks->fingerprint(frame));
  return hash.value();
}

OverlayVerdict OverlayStage::verdict(int /*layer*/, int /*frame*/, const VideoFrame& /*source*/,
                                     const Task& /*task*/) const {
  return {.treatment = OverlayVerdict::Treatment::as_painted, .summary = "Inpainted as painted."};
}

void OverlayStage::save_matte(int /*layer*/, int /*frame*/, const std::filesystem::path& path,
                              const Task& /*task*/) const {
  throw Error(path, "no translucent overlay was found, so there is no matte to save");
}

}  // namespace revisage
