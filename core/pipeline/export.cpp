#include "core/pipeline/export.h"

#include <algorithm>
#include <set>

#include "core/base/paths.h"
#include "core/pipeline/export_queue.h"
#include "core/pipeline/models.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

void add_folder(Hash& hash, const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder, ignored), {}))
    hash.add(file_fingerprint(file));
}

void add_masks(Hash& hash, const MaskSequence& masks, int frame_count) {
  hash.add(masks.feather());
  for (int frame = 0; frame < frame_count; ++frame) hash.add(masks.fingerprint(frame));
}

/// Stands for all that decides the rendered pixels, besides the video.
Hash content_of(const RemovalJob& job, const Resources& resources) {
  Hash hash;
  hash.add(resources.device).add(job.quality).add(job.layers.size());
  for (const RemovalLayer& layer : job.layers) {
    add_masks(hash, *layer.masks, job.video->frame_count());
    hash.add(layer.method).add(layer.exact).add(layer.pinned_references.size());
    hash.add(file_fingerprint(layer.matte));
    for (const int frame : layer.pinned_references) hash.add(frame);
    for (const int frame : layer.excluded_references) hash.add(frame);
    for (const CleanPlate& plate : layer.plates) hash.add(plate.frame).add(file_fingerprint(plate.picture));
  }
  if (job.protected_pixels) add_masks(hash, *job.protected_pixels, job.video->frame_count());
  for (const FaceCorrection& correction : job.face_corrections) hash.add(correction.fingerprint());
  add_folder(hash, resources.data_folder / "models");
  add_folder(hash, resources.model_folder);
  return hash;
}

ExportReport carry_out(const ExportPlan& plan, const RemovalJob& job, const Resources& resources,
                       const Task& task) {
  VideoWriter writer(plan, resources.cache_folder, content_of(job, resources), task);
  ExportQueue queue(job, resources, writer.frames_needed(), plan.settings.patch_only);
  return writer.write([&] { return queue.next(task); }, task);
}

}  // namespace

ExportPlan plan_export(const RemovalJob& job, const ExportSettings& settings, const Task& task) {
  for (const RemovalLayer& layer : job.layers) {
    std::vector<fs::path> files{layer.matte};
    for (const CleanPlate& plate : layer.plates) files.push_back(plate.picture);
    check_replaceable(settings.output, true, files);
  }
  const auto touched = [&](int frame) {
    return std::ranges::any_of(job.layers, [&](const RemovalLayer& layer) {
      return layer.masks->fingerprint(frame) != 0 && !layer.masks->at(frame).empty();
    });
  };
  return plan_output(job.video, settings, touched, task);
}

ExportReport export_video(const RemovalJob& job, const Resources& resources, const ExportSettings& settings,
                          const Task& task) {
  const ExportPlan plan = plan_export(job, settings, task);
  try {
    return carry_out(plan, job, resources, task);
  } catch (const CheckFailure&) {
    if (plan.copied_frames() == 0) throw;
  }
  ExportSettings without_copying = settings;
  without_copying.allow_copying = false;
  ExportReport report = export_video(job, resources, without_copying, task);
  report.notes.emplace_back("copied and encoded frames did not join, so every frame was encoded");
  return report;
}

}  // namespace revisage
