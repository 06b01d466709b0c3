#include "core/pipeline/clip_notes.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>

#include "core/image/cores.h"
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
      all_chunks_(chunks_of_frames(job.video->all_frames())),
      keys_(1024),
      masked_areas_(chunks_in_memory),
      chunks_(chunks_in_memory) {}

FrameRange ClipNotes::chunks_around(FrameRange frames) const {
  return chunks_of_frames(frames).widened(chunk_reach).intersected(all_chunks_);
}

FrameRange ClipNotes::frames_noted_in(int chunk) const {
  const FrameRange own = frames_of_chunks({chunk, chunk});
  return FrameRange{own.first - lead_in, own.last}.intersected(job_.video->all_frames());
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
    const FrameRange served =
        frames_of_chunks(FrameRange{chunk, chunk}.widened(chunk_reach)).intersected(job_.video->all_frames());
    for (const RemovalLayer& layer : job_.layers) {
      for (int frame = served.first; frame <= served.last; ++frame) key.add(layer.masks->fingerprint(frame));
    }
    for (const FaceCorrection& correction : corrections_for(chunk)) key.add(correction.fingerprint());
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
    const FrameRange frames = frames_of_chunks({chunk, chunk}).intersected(job_.video->all_frames());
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

std::map<int, VideoFrame> ClipNotes::decode(int chunk, const Task& task) const {
  const FrameRange frames = frames_noted_in(chunk);
  Decoding decoding = decoding_for(chunk);
  const std::map<int, VideoFrame> inherited = std::exchange(decoding.lead_in, {});
  const std::shared_ptr<FrameStore> store = FrameStore::of(job_.video);
  std::map<int, VideoFrame> pictures;
  for (int frame = frames.first; frame <= frames.last; ++frame) {
    pictures[frame] = inherited.contains(frame) ? inherited.at(frame) : decoding.reader.read(frame, task);
    if (frame > frames.last - lead_in) decoding.lead_in[frame] = pictures[frame];
    store->offer(frame, pictures[frame]);
  }
  const std::scoped_lock lock(mutex_);
  idle_.emplace(chunk + 1, std::move(decoding));
  if (idle_.size() > most_idle_readers) idle_.erase(idle_.begin());
  return pictures;
}

ClipNotes::Chunk ClipNotes::take(int chunk, std::map<int, VideoFrame> pictures, const Task& task) const {
  NoteTaking request{frames_noted_in(chunk), {}, corrections_for(chunk)};
  const FrameRange served = FrameRange{chunk, chunk}.widened(chunk_reach).intersected(all_chunks_);
  for (int other = served.first; other <= served.last; ++other) request.near |= masked_area(other, task);
  if (has_pinned_frame(chunk)) request.near = {{}, job_.video->size()};

  // The footage has room for all the frames, so it asks for each once.
  const auto hand_over = [&](int frame, const Task&) { return std::move(pictures.at(frame)); };
  const auto kit = load_face_kit(resources_);
  Landmarker landmarker(kit->landmark_files);
  return take_notes(*kit, landmarker, JobFootage(job_, overlays_, hand_over, pictures.size()), request, task);
}

std::shared_ptr<const ClipNotes::Chunk> ClipNotes::notes_of(int chunk, const Task& task,
                                                            const std::function<void()>& on_decoded) const {
  return chunks_.get(chunk, task, [&] {
    if (const auto stored = cache_.load(key_of(chunk))) return notes_from(*stored);
    std::map<int, VideoFrame> pictures = decode(chunk, task.silent());
    if (on_decoded) on_decoded();
    Chunk notes = take(chunk, std::move(pictures), task.silent());
    cache_.store(key_of(chunk), stored_notes(notes));
    const std::scoped_lock lock(mutex_);
    finished_.insert(chunk);
    return notes;
  });
}

void ClipNotes::analyse(FrameRange chunks, const Task& task, const std::function<void()>& on_decoded) const {
  std::vector<int> missing;
  for (int chunk = chunks.first; chunk <= chunks.last; ++chunk) {
    if (!has_chunk(chunk)) missing.push_back(chunk);
  }
  // The threads take turns at decoding, so that one decoder passes over the frames once.
  std::mutex decoder;
  std::atomic<int> taken = 0;
  const int count = static_cast<int>(missing.size());
  const auto work = [&](const Task& own) {
    while (taken < count) {
      own.report({"Analysing", taken, count});
      std::unique_lock turn(decoder);
      const auto pass_on = [&] {
        if (on_decoded) on_decoded();
        turn.unlock();
      };
      if (taken < count) notes_of(missing[taken++], own, pass_on);
    }
  };
  std::future<void> helper;
  if (count > 1 && core_count() > 1) {
    helper = std::async(std::launch::async, [&] {
      prepare_thread();
      work(task.silent());
    });
  }
  work(task);
  if (helper.valid()) helper.get();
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
  analyse(chunks, task);
  for (int chunk = chunks.first; chunk <= chunks.last; ++chunk) {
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
