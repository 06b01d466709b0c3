#include "core/pipeline/overlay_stage.h"

#include <deque>
#include <format>

#include "core/mask/mask_operations.h"
#include "core/pipeline/overlay_layer.h"
#include "core/pipeline/overlay_samples.h"
#include "core/watermark/matte_placement.h"
#include "core/watermark/pixel_tools.h"

namespace revisage {
namespace {

/// An overlay's soft rim and ringing may reach a little beyond a close mask.
constexpr int spill = 2;

/// What one layer does to one frame.
struct LayerRemoval {
  std::vector<Patch> unblended;
  Mask hole;
  LayerContent content;  ///< Only the overlays that show.
  float strength = 0;    ///< Of the last translucent one.
};

Patch unblended_patch(const PlacedOverlay& placed, const cv::Mat3f& seen, float strength, const Mask& mask,
                      const Mask& untouchable, const VideoFrame& source) {
  const cv::Mat1b changed(placed.overlay.matte.support() & dilated(mask.within(placed.area), spill) &
                          ~untouchable.within(placed.area));
  Patch patch{.area = placed.area & cv::Rect({}, source.size())};
  const cv::Rect inner = patch.area - placed.area.tl();
  patch.colour = source.colour(patch.area).clone();
  unblend(placed.overlay.matte, seen, strength)(inner).copyTo(patch.colour, changed(inner));
  patch.opacity = as_weights(changed(inner));
  patch.source = changed(inner) & static_cast<int>(PixelSource::unblended);
  return patch;
}

/// The frame with those of the patches that reach into `area`.
VideoFrame patched_within(const VideoFrame& source, const std::vector<Patch>& patches, cv::Rect area) {
  const bool reached =
      std::ranges::any_of(patches, [&](const Patch& patch) { return !(patch.area & area).empty(); });
  return reached ? source.patched(patches) : source;
}

const PlacedOverlay* first_translucent(const LayerContent& content) {
  const auto found = std::ranges::find_if(
      content.overlays, [](const PlacedOverlay& placed) { return !placed.overlay.matte.empty(); });
  return found == content.overlays.end() ? nullptr : &*found;
}

std::string summary_of_unblending(const Overlay& overlay, float strength, int hole_percent) {
  const cv::Mat1f opacity = channel_of(overlay.matte.opacity, 0);
  std::vector<float> inked;
  std::ranges::copy_if(opacity, std::back_inserter(inked), [](float value) { return value > 0.05F; });
  std::string summary = std::format("Unblended: a translucent overlay, about {}% opaque.",
                                    cvRound(100 * strength * quantile(inked, 0.7)));
  if (hole_percent > 0)
    summary += std::format(" {}% of the mask is too opaque for that, and is inpainted.", hole_percent);
  return summary;
}

}  // namespace

class OverlayStage::State {
 public:
  State(RemovalJob removal, const Resources& resources) : job(std::move(removal)) {
    for (const RemovalLayer& layer : job.layers)
      layers.emplace_back(job.video, layer, resources.cache_folder);
  }

  /// `earlier` are the patches of the layers before this one.
  LayerRemoval remove(int layer, int frame, const VideoFrame& source, std::vector<Patch> earlier,
                      const Task& task) const {
    const Mask mask = job.layers.at(layer).masks->at(frame);
    LayerContent content = layers.at(layer).content(frame, task);
    if (!content.explained) return {.hole = mask};
    LayerRemoval removal{.content = {.explained = true}};
    for (PlacedOverlay& placed : content.overlays) {
      const cv::Mat3f seen = ycc_of(patched_within(source, earlier, placed.area), placed.area);
      const bool translucent = !placed.overlay.matte.empty();
      const float strength = placed.is_caption && !translucent ? 1 : placed.overlay.strength_in(seen);
      // An opaque overlay that is not as it was in the samples may have moved within the mask.
      const bool may_be_absent = strength == 0 && placed.overlay.shown_share < 1;
      if (!translucent && strength < 1 && !may_be_absent) return {.hole = mask};
      if (strength == 0) continue;
      if (translucent) {
        const Mask untouchable = job.protected_pixels ? job.protected_pixels->at(frame) : Mask{};
        removal.unblended.push_back(unblended_patch(placed, seen, strength, mask, untouchable, source));
        earlier.push_back(removal.unblended.back());
        removal.strength = strength;
      }
      removal.hole = united(
          removal.hole, Mask::from_image(placed.overlay.hole & mask.within(placed.area), placed.area.tl()));
      removal.content.overlays.push_back(std::move(placed));
    }
    return removal;
  }

  RemovalJob job;
  std::deque<OverlayLayer> layers;
};

OverlayStage::OverlayStage(const RemovalJob& job, const Resources& resources)
    : state_(std::make_unique<State>(job, resources)) {}

OverlayStage::~OverlayStage() = default;

void OverlayStage::analyse(FrameRange frames, const Task& task) const {
  frames = frames.intersected(state_->job.video->all_frames());
  for (int frame = frames.first; frame <= frames.last; ++frame) {
    task.report({"Examining overlays", frame - frames.first, frames.size()});
    for (const OverlayLayer& layer : state_->layers) layer.content(frame, task.silent());
  }
}

bool OverlayStage::is_analysed(int frame) const {
  return std::ranges::all_of(state_->layers,
                             [&](const OverlayLayer& layer) { return layer.is_analysed(frame); });
}

OverlayRemoval OverlayStage::apply(int frame, const VideoFrame& source, const Task& task) const {
  OverlayRemoval removal;
  for (int layer = 0; layer < std::ssize(state_->layers); ++layer) {
    LayerRemoval own = state_->remove(layer, frame, source, removal.unblended, task);
    std::ranges::move(own.unblended, std::back_inserter(removal.unblended));
    removal.holes.push_back(std::move(own.hole));
  }
  return removal;
}

bool OverlayStage::may_leave_holes(int frame, const Task& task) const {
  const auto has_hole = [](const PlacedOverlay& placed) {
    return !placed.overlay.hole.empty() && cv::hasNonZero(placed.overlay.hole);
  };
  for (std::size_t index = 0; const OverlayLayer& layer : state_->layers) {
    if (state_->job.layers[index++].masks->fingerprint(frame) == 0) continue;
    const LayerContent content = layer.content(frame, task);
    if (!content.explained || std::ranges::any_of(content.overlays, has_hole)) return true;
  }
  return false;
}

std::uint64_t OverlayStage::fingerprint(int frame) const {
  Hash hash;
  for (const OverlayLayer& layer : state_->layers) hash.add(layer.fingerprint(frame));
  if (state_->job.protected_pixels) hash.add(state_->job.protected_pixels->fingerprint(frame));
  return hash.value();
}

OverlayVerdict OverlayStage::verdict(int layer, int frame, const VideoFrame& source, const Task& task) const {
  using enum OverlayVerdict::Treatment;
  const RemovalLayer& settings = state_->job.layers.at(layer);
  const Mask mask = settings.masks->at(frame);
  if (mask.empty()) return {nothing, "The layer has no mask in this frame."};
  if (settings.exact) return {as_painted, "Inpainted exactly as painted."};
  const LayerRemoval removal = state_->remove(layer, frame, source, {}, task);
  if (!removal.content.explained) {
    return {as_painted, settings.matte.empty()
                            ? "No overlay was found, so all of the mask is inpainted."
                            : "The saved matte matches nothing here, so all of the mask is inpainted."};
  }
  if (removal.content.overlays.empty())
    return {nothing, "The overlay does not show in this frame, which is left as it is."};

  const int hole_percent = cvCeil(100.0 * removal.hole.area() / mask.area());
  if (const PlacedOverlay* placed = first_translucent(removal.content)) {
    const cv::Rect area = placed->area & cv::Rect({}, source.size());
    return {unblended, summary_of_unblending(placed->overlay, removal.strength, hole_percent), area,
            picture_of(placed->overlay)(area - placed->area.tl()).clone()};
  }
  return {tightened,
          std::format("Tightened: an opaque overlay covers {}% of the mask, and only that is inpainted.",
                      hole_percent),
          mask.bounds, picture_of({.hole = removal.hole.within(mask.bounds)})};
}

void OverlayStage::save_matte(int layer, int frame, const std::filesystem::path& path,
                              const Task& task) const {
  const LayerContent content = state_->layers.at(layer).content(frame, task);
  const PlacedOverlay* placed = first_translucent(content);
  if (!placed) throw Error(path, "no translucent overlay was found, so there is no matte to save");
  write_matte(path, {placed->overlay, placed->area.tl(), state_->job.video->size()});
}

}  // namespace revisage
