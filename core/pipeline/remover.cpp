#include "core/pipeline/remover.h"

#include <algorithm>

#include "core/pipeline/inpaint_stage.h"
#include "core/pipeline/inspection_pictures.h"

namespace revisage {

struct Remover::State {
  State(RemovalJob removal, const Resources& resources)
      : job(std::move(removal)), overlays(job, resources), inpainting(job, overlays, resources) {}

  /// Calls `visit` with the notes of those of `frames` that have been analysed.
  template <class Visit>
  void visit_notes(FrameRange frames, const Visit& visit) const {
    frames = frames.intersected(job.video->all_frames());
    if (frames.empty()) return;
    const FrameRange chunks = chunks_of_frames(frames);
    for (int chunk = chunks.first; chunk <= chunks.last; ++chunk) {
      if (!inpainting.notes().has_chunk(chunk)) continue;
      const NotesInReach notes = inpainting.notes().of_chunk(chunk, {});
      for (const FrameNotes* note : notes.frames) {
        if (frames.contains(note->frame)) visit(*note);
      }
    }
  }

  RemovalJob job;
  OverlayStage overlays;
  InpaintStage inpainting;
};

Remover::Remover(RemovalJob job, const Resources& resources)
    : state_(std::make_unique<State>(std::move(job), resources)) {}

Remover::~Remover() = default;

void Remover::analyse(FrameRange frames, const Task& task) const {
  frames = frames.intersected(state_->job.video->all_frames());
  for (int frame = frames.first; frame <= frames.last; ++frame) {
    task.report({"Analysing", frame - frames.first, frames.size()});
    state_->overlays.analyse({frame, frame}, task.silent());
    if (state_->overlays.may_leave_holes(frame, task.silent()))
      state_->inpainting.analyse(frame, task.silent());
  }
}

bool Remover::is_analysed(int frame) const {
  if (!state_->job.is_masked(frame)) return true;
  if (!state_->overlays.is_analysed(frame)) return false;
  return !state_->overlays.may_leave_holes(frame, {}) || state_->inpainting.is_analysed(frame);
}

VideoFrame Remover::source_of(int frame, VideoReader& reader, const Task& task) const {
  return state_->overlays.may_leave_holes(frame, task) ? state_->inpainting.source_of(frame, task)
                                                       : reader.read(frame, task);
}

std::vector<Patch> Remover::render(int frame, const VideoFrame& source, const Task& task) const {
  task.throw_if_stopped();
  if (!state_->job.is_masked(frame)) return {};
  return state_->inpainting.render(frame, source, nullptr, task);
}

std::vector<Patch> Remover::render_provisional(int frame, const VideoFrame& source, const Task& task) const {
  task.throw_if_stopped();
  const RemovalJob& job = state_->job;
  OverlayRemoval removal;
  if (state_->overlays.is_analysed(frame)) {
    removal = state_->overlays.apply(frame, source, task);
  } else {
    for (const RemovalLayer& layer : job.layers) removal.holes.push_back(layer.masks->at(frame));
  }
  std::vector<Patch> patches = removal.unblended;
  std::ranges::move(quick_fills(job, frame, {source, std::move(removal), protected_pixels_of(job, frame)}),
                    std::back_inserter(patches));
  return patches;
}

Inspection Remover::inspect(int frame, const VideoFrame& source, const Task& task) const {
  Inspection inspection;
  inspection.patches = state_->inpainting.render(frame, source, &inspection, task);
  add_sources(source, inspection);
  return inspection;
}

std::vector<FaceSummary> Remover::faces(FrameRange frames) const {
  std::vector<FaceSummary> faces;
  state_->visit_notes(frames, [&](const FrameNotes& notes) {
    for (const FaceNotes& face : notes.faces) faces.push_back(summary_of(notes.frame, face.fit));
  });
  return faces;
}

std::vector<int> Remover::shot_cuts(FrameRange frames) const {
  std::vector<int> cuts;
  state_->visit_notes(frames, [&](const FrameNotes& notes) {
    if (notes.starts_shot) cuts.push_back(notes.frame);
  });
  return cuts;
}

FrameRange Remover::affected_by(FrameRange edited, Quality quality) {
  // A mask decides which faces are tracked within its reach, and those notes are used within theirs.
  if (edited.empty()) return edited;
  const FrameRange reached = frames_of_chunks(chunks_of_frames(edited).widened(2 * chunk_reach + 1));
  if (quality != Quality::best) return reached;
  return {AdaptedNetworks::stretch_of(reached.first).first, AdaptedNetworks::stretch_of(reached.last).last};
}

}  // namespace revisage
