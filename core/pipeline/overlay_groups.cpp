#include "core/pipeline/overlay_groups.h"

#include "core/base/hash.h"

namespace revisage {
namespace {

std::uint64_t shape_of(const Mask& mask) {
  return Mask{{{}, mask.bounds.size()}, mask.pixels}.fingerprint();
}

}  // namespace

FrameRange MaskGroups::run_of(int frame) const {
  const std::scoped_lock lock(mutex_);
  const auto known = long_runs_.lower_bound(frame);
  if (known != long_runs_.end() && known->second.contains(frame)) return known->second;
  const std::uint64_t own = masks_->fingerprint(frame);
  FrameRange run{frame, frame};
  while (run.first > 0 && masks_->fingerprint(run.first - 1) == own) --run.first;
  while (run.last + 1 < frame_count_ && masks_->fingerprint(run.last + 1) == own) ++run.last;
  if (run.size() >= 50) long_runs_[run.last] = run;
  return run;
}

FrameRange MaskGroups::block_of(int frame) const {
  const int first = frame - frame % block_frames;
  return {first, std::min(first + block_frames, frame_count_) - 1};
}

std::vector<FrameRange> MaskGroups::runs_in_block(int frame) const {
  const FrameRange block = block_of(frame);
  std::vector<FrameRange> runs;
  for (int next = block.first; next <= block.last;) {
    const FrameRange run = run_of(next);
    if (masks_->fingerprint(next) != 0 && !stands_alone(run)) runs.push_back(run);
    next = run.last + 1;
  }
  return runs;
}

std::vector<MaskRun> MaskGroups::group_of(int frame, const Task& task) const {
  const Mask mask = masks_->at(frame);
  const FrameRange own = run_of(frame);
  if (stands_alone(own)) return {{own, masks_->fingerprint(frame), mask.bounds.tl()}};
  const auto runs = runs_by_shape_.get(block_of(frame).first, task, [&] {
    std::multimap<std::uint64_t, MaskRun> by_shape;
    for (const FrameRange run : runs_in_block(frame)) {
      task.throw_if_stopped();
      const Mask other = masks_->at(run.first);
      by_shape.insert({shape_of(other), {run, masks_->fingerprint(run.first), other.bounds.tl()}});
    }
    return by_shape;
  });
  std::vector<MaskRun> group;
  for (auto [next, end] = runs->equal_range(shape_of(mask)); next != end; ++next)
    group.push_back(next->second);
  return group;
}

std::uint64_t MaskGroups::fingerprint(int frame) const {
  const auto add_run = [&](Hash& hash, FrameRange run) {
    return hash.add(run.first).add(run.last).add(masks_->fingerprint(run.first)).value();
  };
  const FrameRange run = run_of(frame);
  Hash own;
  add_run(own, run);
  if (stands_alone(run)) return own.value();
  const auto block = block_fingerprints_.get(block_of(frame).first, {}, [&] {
    Hash hash;
    for (const FrameRange other : runs_in_block(frame)) add_run(hash, other);
    return hash.value();
  });
  return own.add(*block).value();
}

}  // namespace revisage
