#pragma once

#include "core/image/scores.h"
#include "core/pipeline/removal_job.h"

namespace revisage {

/// Means over the frames that have a mask.
struct Evaluation {
  Scores scores;  ///< SSIM is taken over the box around all masks, with a margin of 160 pixels.
  int frames = 0;
};

/// Carries out the job, and compares each masked frame with `truth`, which shows the same without what is
/// removed. Only every `stride`th frame is rendered.
Evaluation evaluate(const RemovalJob& job, const Resources& resources,
                    const std::shared_ptr<const Video>& truth, int stride, const Task& task);

}  // namespace revisage
