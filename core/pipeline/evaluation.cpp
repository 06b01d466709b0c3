#include "core/pipeline/evaluation.h"

#include "core/image/affine.h"
#include "core/mask/mask_sequences.h"
#include "core/pipeline/remover.h"

namespace revisage {

Evaluation evaluate(const RemovalJob& job, const Resources& resources,
                    const std::shared_ptr<const Video>& truth, int stride, const Task& task) {
  const int count = job.video->frame_count();
  if (truth->size() != job.video->size() || truth->frame_count() != count) {
    throw Error(truth->path(), "has another size or another number of frames than the input");
  }
  std::vector<SharedMasks> parts;
  parts.reserve(job.layers.size());
  for (const RemovalLayer& layer : job.layers) parts.push_back(layer.masks);
  const SharedMasks masks = united_masks(std::move(parts));
  cv::Rect area;
  for (int frame = 0; frame < count; ++frame) area |= masks->at(frame).bounds;
  if (area.empty()) throw Error(job.video->path(), "no frame has a mask");
  constexpr int margin = 160;
  area = expanded(area, margin) & cv::Rect({}, truth->size());

  const Remover remover(job, resources);
  VideoReader sources(job.video);
  VideoReader truths(truth);
  Evaluation evaluation;
  for (int frame = 0; frame < count; frame += stride) {
    task.report({"Evaluating", frame, count});
    const Mask mask = masks->at(frame);
    if (mask.empty()) continue;
    const VideoFrame source = sources.read(frame, task.silent());
    const Scores scores = score(source.patched(remover.render(frame, source, task.silent())).colour(area),
                                truths.read(frame, task.silent()).colour(area), mask.within(area));
    ++evaluation.frames;
    for (const auto figure : {&Scores::psnr, &Scores::l1, &Scores::ssim}) {
      evaluation.scores.*figure += (scores.*figure - evaluation.scores.*figure) / evaluation.frames;
    }
  }
  return evaluation;
}

}  // namespace revisage
