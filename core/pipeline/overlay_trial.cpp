#include "core/pipeline/overlay_trial.h"

#include "core/mask/mask_sequences.h"
#include "core/media/video_writer.h"
#include "core/pipeline/remover.h"

namespace revisage {
namespace {

void write_marked(const std::shared_ptr<const Video>& clean, const DrawnOverlay& overlay,
                  const ExportSettings& settings, const Task& task) {
  const auto marked = [&](int frame, const VideoFrame& source) {
    const cv::Rect box = overlay.box(frame);
    Patch patch{box, source.colour(box), cv::Mat1f::ones(box.size())};
    overlay.draw(frame, patch.colour);
    return patch;
  };
  write_patched(clean, settings, marked, task);
}

}  // namespace

std::vector<NamedDesign> trial_designs() {
  using Font = OverlayDesign::Font;
  using Finish = OverlayDesign::Finish;
  using Motion = OverlayDesign::Motion;
  return {{"White, 45%", {}},
          {"White, 12%", {.opacity = 0.12F}},
          {"White, 75%", {.opacity = 0.75F}},
          {"White, 90%", {.opacity = 0.9F}},
          {"Black serif", {.font = Font::serif, .weight = 0.1F, .colour = {0, 0, 0}}},
          {"Red script", {.font = Font::script, .colour = {0.9F, 0.15F, 0.2F}}},
          {"Thin teal italic", {.font = Font::italic, .weight = 0.04F, .colour = {0.2F, 0.85F, 0.8F}}},
          {"Small", {.width = 0.15F}},
          {"Soft edge", {.finish = Finish::soft}},
          {"Drop shadow", {.finish = Finish::shadow}},
          {"Outline", {.finish = Finish::outline}},
          {"On a plate", {.finish = Finish::plate}},
          {"Fading in", {.fades_in = true}},
          {"Hopping", {.motion = Motion::hop}},
          {"Drifting", {.motion = Motion::drift}},
          {"Opaque with outline", {.opacity = 1, .finish = Finish::outline}}};
}

std::shared_ptr<const MaskSequence> boxes_of(const DrawnOverlay& overlay, int frame_count) {
  std::vector<SharedMasks> holds;
  for (int first = 0, last = 0; first < frame_count; first = ++last) {
    while (last + 1 < frame_count && overlay.box(last + 1) == overlay.box(first)) ++last;
    holds.push_back(limited_masks(constant_masks(Mask::from_box(overlay.box(first))), {first, last}));
  }
  return united_masks(std::move(holds));
}

TrialResult run_overlay_trial(const std::shared_ptr<const Video>& clean, const OverlayTrial& trial,
                              const Resources& resources, const std::filesystem::path& scratch,
                              const Task& task) {
  const int frames = std::min(trial.frames, clean->frame_count());
  const DrawnOverlay overlay(trial.design, clean->size(), frames);
  write_marked(clean, overlay,
               {.output = scratch,
                .trim = FrameRange{0, frames - 1},
                .overwrite = true,
                .codec = VideoCodec::h264,
                .crf = trial.crf},
               task);

  const RemovalJob job{.video = Video::open(scratch, task),
                       .layers = {{.masks = boxes_of(overlay, frames), .exact = trial.exact}}};
  const Remover remover(job, resources);
  VideoReader marked(job.video);
  VideoReader truth(clean);
  TrialResult result;
  for (int frame = 0; frame < frames; ++frame) {
    const VideoFrame source = marked.read(frame, task);
    const cv::Rect box = overlay.box(frame);
    const cv::Mat3f removed = source.patched(remover.render(frame, source, task)).colour(box);
    result.psnr += std::min(cv::PSNR(removed, truth.read(frame, task).colour(box), 1), 60.0) / frames;
    if (frame + 1 == frames)
      result.treatment = OverlayStage(job, resources).verdict(0, frame, source, task).treatment;
  }
  return result;
}

}  // namespace revisage
