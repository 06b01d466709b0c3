#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "core/base/disk_cache.h"
#include "core/base/memo.h"
#include "core/borrow/frame_notes.h"
#include "core/pipeline/overlay_stage.h"
#include "core/pipeline/reference_reach.h"

namespace revisage {

/// The notes of consecutive frames.
struct NotesInReach {
  std::vector<const FrameNotes*> frames;
  std::vector<std::shared_ptr<const void>> owners;

  const FrameNotes& at(int frame) const { return *frames.at(frame - frames.front()->frame); }
};

/// The analysis of a job for inpainting, a chunk at a time, kept in the disk cache. Safe to use from several
/// threads.
class ClipNotes {
 public:
  /// The job and the stage must outlive it.
  ClipNotes(const RemovalJob& job, const OverlayStage& overlays, Resources resources);

  /// The chunks that `frames` borrow from.
  FrameRange chunks_around(FrameRange frames) const;
  bool has_chunk(int chunk) const;
  /// Those that are missing, two at a time where there are the cores. `on_decoded` is called as each is
  /// decoded and its notes begin, by one thread at a time.
  void analyse(FrameRange chunks, const Task& task, const std::function<void()>& on_decoded = {}) const;
  /// Stands for all that the chunk's notes depend on.
  Hash key_of(int chunk) const;

  /// These analyse first if need be.
  NotesInReach around(int frame, const Task& task) const;
  NotesInReach of_chunk(int chunk, const Task& task) const;

 private:
  using Chunk = std::vector<FrameNotes>;
  /// Chunks overlap, and a decoder cannot step back, so the shared frames are handed on with it.
  struct Decoding {
    VideoReader reader;
    std::map<int, VideoFrame> lead_in;
  };

  FrameRange frames_noted_in(int chunk) const;
  std::shared_ptr<const Chunk> notes_of(int chunk, const Task& task,
                                        const std::function<void()>& on_decoded = {}) const;
  Decoding decoding_for(int chunk) const;
  std::map<int, VideoFrame> decode(int chunk, const Task& task) const;
  Chunk take(int chunk, std::map<int, VideoFrame> pictures, const Task& task) const;
  cv::Rect masked_area(int chunk, const Task& task) const;
  bool has_pinned_frame(int chunk) const;
  std::vector<FaceCorrection> corrections_for(int chunk) const;

  const RemovalJob& job_;
  const OverlayStage& overlays_;
  Resources resources_;
  DiskCache cache_;
  FrameRange all_chunks_;
  Memo<int, Hash> keys_;
  Memo<int, cv::Rect> masked_areas_;
  Memo<int, Chunk> chunks_;
  mutable std::mutex mutex_;
  /// So that a cache which cannot be written does not stall those who wait.
  mutable std::set<int> finished_;
  mutable std::map<int, Decoding> idle_;  ///< By the chunk that each would go on to.
};

}  // namespace revisage
