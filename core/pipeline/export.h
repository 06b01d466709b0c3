#pragma once

#include "core/base/task.h"
#include "core/media/video_writer.h"
#include "core/pipeline/removal_job.h"

namespace revisage {

/// What an export would do with each stream. Nothing is written or rendered, and any problem with the
/// name, the container or the codecs is thrown.
ExportPlan plan_export(const RemovalJob& job, const ExportSettings& settings, const Task& task = {});

/// Renders and writes the job. If it fails or is stopped there is no output, and the same call later takes
/// up the segments that were finished. Progress is reported on the calling thread.
ExportReport export_video(const RemovalJob& job, const Resources& resources, const ExportSettings& settings,
                          const Task& task = {});

}  // namespace revisage
