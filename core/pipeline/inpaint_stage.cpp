#include "core/pipeline/inpaint_stage.h"

#include <algorithm>

#include "core/mask/mask_operations.h"
#include "core/pipeline/inspection_pictures.h"
#include "core/pipeline/models.h"

namespace revisage {
namespace {

constexpr std::size_t prepared_frames = 24;

/// Gives the patch what a Patch promises outside its hole, and the layer's soft edge.
Patch finished(Patch patch, const RemovalLayer& layer, int frame, const PreparedFrame& prepared) {
  prepared.picture().colour(patch.area).copyTo(patch.colour, patch.opacity == 0);
  apply_feather(patch, *layer.masks, frame, prepared.size());
  return patch;
}

void note_in(Inspection& inspection, const FaceKit& kit, const FrameNotes& notes,
             const HoleEvidence& evidence, const FilledHole& filled) {
  for (const AlignedReference& reference : evidence.borrowed.references) {
    if (std::ranges::find(inspection.references, reference.frame) == inspection.references.end())
      inspection.references.push_back(reference.frame);
  }
  for (std::size_t index = 0; index < filled.faces.size(); ++index) {
    FaceInspection& face = inspection.faces.at(evidence.faces[index].face - notes.faces.data());
    if (face.uv.back().name != "back-projection")
      add_stage_one(kit, evidence.faces[index], filled.faces[index], face);
  }
}

}  // namespace

InpaintStage::InpaintStage(const RemovalJob& job, const OverlayStage& overlays, const Resources& resources)
    : job_(job),
      resources_(resources),
      store_(FrameStore::of(job.video)),
      footage_(
          job, overlays, [this](int frame, const Task& task) { return store_->read(frame, task); },
          prepared_frames),
      notes_(job, overlays, resources),
      references_(job, notes_, footage_),
      classical_(footage_, resources),
      networks_(job, resources, notes_, references_) {}

void InpaintStage::analyse(int frame, const Task& task) const {
  // Not sooner, since no decoder can start its threads while a library loads. If it fails, a fill says why.
  std::future<void> loading;
  notes_.analyse(notes_.chunks_around({frame, frame}), task, [&] {
    if (!loading.valid()) loading = networks_.load_meanwhile();
  });
  if (!networks_.is_ready(frame)) networks_.at(frame, task);
}

bool InpaintStage::is_analysed(int frame) const {
  const FrameRange chunks = notes_.chunks_around({frame, frame});
  for (int chunk = chunks.first; chunk <= chunks.last; ++chunk) {
    if (!notes_.has_chunk(chunk)) return false;
  }
  return networks_.is_ready(frame);
}

VideoFrame InpaintStage::source_of(int frame, const Task& task) const {
  store_->move_to(frame);
  return store_->read(frame, task);
}

Patch InpaintStage::fill(const RemovalLayer& layer, const Gathering& gathering, const NotesInReach& reach,
                         HoleWindow window, Inspection* inspection, const Task& task) const {
  const auto kit = load_face_kit(resources_);
  HoleEvidence evidence = gather_evidence(*kit, gathering, std::move(window), task);
  if (job_.without.borrowing) drop_borrowing(evidence);
  task.throw_if_stopped();
  if (layer.method == Method::classical) {
    if (inspection) note_in(*inspection, *kit, *gathering.notes, evidence, {});
    return classical_.fill(evidence, *gathering.notes, reach, inspection, task);
  }
  FilledHole filled = fill_hole(*kit, *networks_.at(gathering.notes->frame, task), evidence, job_.without);
  if (inspection) note_in(*inspection, *kit, *gathering.notes, evidence, filled);
  return std::move(filled.patch);
}

std::vector<Patch> InpaintStage::render(int frame, const VideoFrame& source, Inspection* inspection,
                                        const Task& task) const {
  const auto prepared = footage_.prepared(frame, source, task);
  const auto& [unblended, holes] = prepared->removal();
  std::vector<Patch> patches = unblended;
  if (!inspection && std::ranges::all_of(holes, &Mask::empty)) return patches;

  store_->move_to(frame, source);
  NotesInReach reach = notes_.around(frame, task);
  if (inspection) {
    for (const FaceNotes& face : reach.at(frame).faces)
      inspection->faces.push_back(inspect_face(*load_face_kit(resources_), *prepared, face.fit));
  }
  for (std::size_t index = 0; index < holes.size(); ++index) {
    if (holes[index].empty()) continue;
    const RemovalLayer& layer = job_.layers[index];
    const Gathering gathering = references_.gathering_for(layer, frame, reach, task);
    for (HoleWindow& window : windows_around(holes[index].pixels, holes[index].bounds, source.size())) {
      patches.push_back(finished(fill(layer, gathering, reach, std::move(window), inspection, task), layer,
                                 frame, *prepared));
    }
  }
  return patches;
}

std::vector<Patch> quick_fills(const RemovalJob& job, int frame, const PreparedFrame& prepared) {
  std::vector<Patch> patches;
  for (std::size_t index = 0; const Mask& hole : prepared.removal().holes) {
    const RemovalLayer& layer = job.layers[index++];
    for (const HoleWindow& window : windows_around(hole.pixels, hole.bounds, prepared.size())) {
      const Patch patch{window.area, smooth_fill(prepared.read(window.area, 1)), cv::Mat1f(window.hole / 255),
                        window.hole & static_cast<int>(PixelSource::generated)};
      patches.push_back(finished(patch, layer, frame, prepared));
    }
  }
  return patches;
}

}  // namespace revisage
