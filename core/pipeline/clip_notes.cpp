#include "core/pipeline/clip_notes.h"

#include <algorithm>
#include <utility>

#include "core/pipeline/frame_store.h"
#include "core/pipeline/job_footage.h"
#include "core/pipeline/models.h"

namespace revisage {
namespace {

constexpr int analysis_version = 2;  // Raise it whenever the same input would give other notes.
constexpr int lead_in = 4;           // Frames that a chunk shares with the one before, to fade from its fits.
constexpr std::size_t chunks_in_memory = 3 * chunk_reach + 4;
constexpr std::size_t most_idle_readers = 2;

/// `notes`, with each face moved by `share` towards its fit in `other`.
FrameNotes faded_towards(FrameNotes notes, const FrameNotes& other, float share) {
  for (FaceNotes& face : notes.faces) {
    const auto same = std::ranges::find_if(other.faces, [&](const FaceNotes& candidate) {
      return overlap(bounds_of(candidate.fit.points), bounds_of(face.fit.points)) > 0.6F;
    });
    if (same == other.faces.end()) continue;
    for (int index = 0; index < landmark_count; ++index)
      face.fit.points[index] += (same->fit.points[index] - face.fit.points[index]) * share;
    FaceCoefficients& own = face.fit.coefficients;
    own.texture += (same->fit.coefficients.texture - own.texture) * share;
    own.light += (same->fit.coefficients.light - own.light) * share;
  }
  return notes;
}

}  // namespace

ClipNotes::ClipNotes(const RemovalJob& job, const OverlayStage& overlays, Resources resources)
    : job_(job),
      overlays_(overlays),
      resources_(std::move(resources)),
      cache_(resources_.cache_folder),
      all_chunks_(chunks_of_frames({0, job.video->frame_count() - 1})),
      keys_(1024),
      masked_areas_(chunks_in_memory),
      chunks_(chunks_in_memory) {}

FrameRange ClipNotes::chunks_around(FrameRange frames) const {
  return chunks_of_frames(frames).widened(chunk_reach).intersected(all_chunks_);
}

FrameRange ClipNotes::frames_noted_in(int chunk) const {
  const FrameRange own = frames_of_chunks({chunk, chunk});
  return FrameRange{own.first - lead_in, own.last}.intersected({0, job_.video->frame_count() - 1});
}

bool ClipNotes::has_pinned_frame(int chunk) const {
  const auto is_inside = [&](int frame) { return frame / chunk_length == chunk; };
  return std::ranges::any_of(job_.layers, [&](const RemovalLayer& layer) {
    return std::ranges::any_of(layer.pinned_references, is_inside) ||
           std::ranges::any_of(layer.plates, is_inside, &CleanPlate::frame);
  });
}

std::vector<FaceCorrection> ClipNotes::corrections_for(int chunk) const {
  const FrameRange noted = frames_noted_in(chunk);
  std::vector<FaceCorrection> corrections = job_.face_corrections;
  std::erase_if(corrections, [&](const FaceCorrection& correction) {
    const bool reaches_far = correction.kind == FaceCorrection::Kind::remove_face;
    return !noted.widened(reaches_far ? chunk_reach * chunk_length : 0).contains(correction.frame);
  });
  return corrections;
}

Hash ClipNotes::key_of(int chunk) const {
  return *keys_.get(chunk, {}, [&] {
    Hash key;
    key.add("notes").add(analysis_version).add(job_.video->fingerprint()).add(models_fingerprint(resources_));
    key.add(chunk).add(has_pinned_frame(chunk));
    const FrameRange noted = frames_noted_in(chunk);
    for (int frame = noted.first; frame <= noted.last; ++frame) key.add(overlays_.fingerprint(frame));
    const FrameRange served = frames_of_chunks(FrameRange{chunk, chunk}.widened(chunk_reach))
                                  .intersected({0, job_.video->frame_count() - 1});
    for (const RemovalLayer& layer : job_.layers) {
      for (int frame = served.first; frame <= served.last; ++frame) key.add(layer.masks->fingerprint(frame));
    }
    for (const auto& [kind, frame, face, landmark, position] : corrections_for(chunk)) {
      key.add(kind)
          .add(frame)
          .add(face.x)
          .add(face.y)
          .add(face.width)
          .add(face.height)
          .add(landmark)
          .add(position.x)
          .add(position.y);
    }
    return key;
  });
}

bool ClipNotes::has_chunk(int chunk) const {
  if (const std::scoped_lock lock(mutex_); finished_.contains(chunk)) return true;
  return cache_.contains(key_of(chunk));
}

cv::Rect ClipNotes::masked_area(int chunk, const Task& task) const {
  return *masked_areas_.get(chunk, task, [&] {
    cv::Rect area;
    const FrameRange frames =
        frames_of_chunks({chunk, chunk}).intersected({0, job_.video->frame_count() - 1});
    for (const RemovalLayer& layer : job_.layers) {
      std::uint64_t previous = 0;
      for (int frame = frames.first; frame <= frames.last; ++frame) {
        task.throw_if_stopped();
        const std::uint64_t fingerprint = layer.masks->fingerprint(frame);
        if (std::exchange(previous, fingerprint) != fingerprint) area |= layer.masks->at(frame).bounds;
      }
    }
    return area;
  });
}

ClipNotes::Decoding ClipNotes::decoding_for(int chunk) const {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    return {VideoReader(job_.video)};
  }
  const auto after = idle_.upper_bound(chunk);
  return std::move(idle_.extract(after == idle_.begin() ? after : std::prev(after)).mapped());
}

ClipNotes::Chunk ClipNotes::take(int chunk, const Task& task) const {
  NoteTaking request{frames_noted_in(chunk), {}, corrections_for(chunk)};
  const FrameRange served = FrameRange{chunk, chunk}.widened(chunk_reach).intersected(all_chunks_);
  for (int other = served.first; other <= served.last; ++other) request.near |= masked_area(other, task);
  if (has_pinned_frame(chunk)) request.near = {{}, job_.video->size()};

  Decoding decoding = decoding_for(chunk);
  const std::map<int, VideoFrame> inherited = std::exchange(decoding.lead_in, {});
  const std::shared_ptr<FrameStore> store = FrameStore::of(job_.video);
  const auto decode = [&](int frame, const Task& quiet) {
    VideoFrame picture = inherited.contains(frame) ? inherited.at(frame) : decoding.reader.read(frame, quiet);
    if (frame > request.frames.last - lead_in) decoding.lead_in[frame] = picture;
    store->offer(frame, picture);
    return picture;
  };
  const auto kit = load_face_kit(resources_);
  Landmarker landmarker(kit->landmark_files);
  Chunk notes =
      take_notes(*kit, landmarker, JobFootage(job_, overlays_, decode, request.frames.size()), request, task);
  const std::scoped_lock lock(mutex_);
  idle_.emplace(chunk + 1, std::move(decoding));
  if (idle_.size() > most_idle_readers) idle_.erase(idle_.begin());
  return notes;
}

std::shared_ptr<const ClipNotes::Chunk> ClipNotes::notes_of(int chunk, const Task& task) const {
  return chunks_.get(chunk, task, [&] {
    if (const auto stored = cache_.load(key_of(chunk))) return notes_from(*stored);
    Chunk notes = take(chunk, task.silent());
    cache_.store(key_of(chunk), stored_notes(notes));
    const std::scoped_lock lock(mutex_);
    finished_.insert(chunk);
    return notes;
  });
}

NotesInReach ClipNotes::of_chunk(int chunk, const Task& task) const {
  const auto notes = notes_of(chunk, task);
  NotesInReach result{.owners = {notes}};
  for (const FrameNotes& note : *notes) {
    if (note.frame / chunk_length == chunk) result.frames.push_back(&note);
  }
  return result;
}

NotesInReach ClipNotes::around(int frame, const Task& task) const {
  NotesInReach result;
  const FrameRange chunks = chunks_around({frame, frame});
  for (int chunk = chunks.first; chunk <= chunks.last; ++chunk) {
    if (!has_chunk(chunk)) task.report({"Analysing", chunk - chunks.first, chunks.size()});
    const NotesInReach part = of_chunk(chunk, task);
    result.frames.insert(result.frames.end(), part.frames.begin(), part.frames.end());
    result.owners.push_back(part.owners.front());
  }
  const int next = frame / chunk_length + 1;
  if (const int place = frame - (next * chunk_length - lead_in); place >= 0 && chunks.contains(next)) {
    const auto faded = std::make_shared<const FrameNotes>(
        faded_towards(result.at(frame), notes_of(next, task)->at(place), (place + 1.0F) / (lead_in + 1)));
    result.frames[frame - result.frames.front()->frame] = faded.get();
    result.owners.push_back(faded);
  }
  return result;
}

}  // namespace revisage
