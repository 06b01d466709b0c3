#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "core/base/frame_range.h"
#include "core/base/memo.h"
#include "core/mask/mask.h"

namespace revisage {

/// Frames in a row that have the same mask.
struct MaskRun {
  FrameRange frames;
  std::uint64_t fingerprint = 0;
  cv::Point origin;  ///< Of the mask's bounds.
};

/// Says which frames of a layer are likely to show the same overlay: a run of equal masks, and the other
/// runs nearby whose masks are the same but for their place, as those of a mark that hops or drifts are.
class MaskGroups {
 public:
  /// Runs are grouped within blocks of this many frames, so that an edit elsewhere leaves them alone.
  static constexpr int block_frames = 250;

  MaskGroups(std::shared_ptr<const MaskSequence> masks, int frame_count)
      : masks_(std::move(masks)), frame_count_(frame_count) {}

  FrameRange run_of(int frame) const;
  FrameRange block_of(int frame) const;

  /// In order; the run of `frame` is among them. Its mask must not be empty.
  std::vector<MaskRun> group_of(int frame, const Task& task) const;

  /// Stands for group_of(frame), without looking at any mask.
  std::uint64_t fingerprint(int frame) const;

 private:
  /// A run this long says enough by itself.
  bool stands_alone(FrameRange run) const { return run.size() >= block_frames; }
  std::vector<FrameRange> runs_in_block(int frame) const;

  std::shared_ptr<const MaskSequence> masks_;
  int frame_count_;
  mutable std::mutex mutex_;
  mutable std::map<int, FrameRange> long_runs_;  ///< By last frame; finding one again would take long.
  Memo<int, std::uint64_t> block_fingerprints_{16};
  Memo<int, std::multimap<std::uint64_t, MaskRun>> runs_by_shape_{4};
};

}  // namespace revisage
