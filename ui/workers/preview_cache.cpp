#include "ui/workers/preview_cache.h"

#include <algorithm>
#include <utility>

namespace revisage {
namespace {

// Frames are wanted in rounds: a run after the playhead, then a shorter one before it. Each run goes forward,
// as decoders do.
constexpr int run_after = 64;
constexpr int run_before = 32;
constexpr int round_length = run_after + run_before;

int frame_at_rank(int rank, int playhead) {
  const int round = rank / round_length;
  const int place = rank % round_length;
  if (place < run_after) return playhead + round * run_after + place;
  return playhead - (round + 1) * run_before + place - run_after;
}

int rank_of(int frame, int playhead) {
  const int ahead = frame - playhead;
  if (ahead >= 0) return ahead / run_after * round_length + ahead % run_after;
  const int behind = -ahead - 1;
  return behind / run_before * round_length + round_length - 1 - behind % run_before;
}

}  // namespace

void PreviewCache::reset(int frame_count) {
  const std::size_t limit = limit_;
  *this = {};
  limit_ = limit;
  facts_.resize(frame_count);
}

void PreviewCache::set_limit(std::size_t bytes, int playhead) {
  limit_ = bytes;
  trim(playhead);
}

void PreviewCache::set_masked(int frame, bool masked) {
  forget(frame);
  masked_count_ += static_cast<int>(masked) - static_cast<int>(std::exchange(facts_[frame].masked, masked));
}

void PreviewCache::invalidate(FrameRange frames) {
  frames = frames.intersected({0, static_cast<int>(facts_.size()) - 1});
  for (int frame = frames.first; frame <= frames.last; ++frame) forget(frame);
}

void PreviewCache::drop_provisional(FrameRange frames) {
  if (frames.contains(provisional_frame_)) provisional_.reset();
}

void PreviewCache::forget(int frame) {
  FrameFacts& facts = facts_[frame];
  if (!facts.rendered) return;
  bytes_ -= results_.erase(frame) * facts.bytes;
  --rendered_count_;
  facts = {.masked = facts.masked};
}

void PreviewCache::store(int frame, std::shared_ptr<const FrameResult> result, FrameFacts facts,
                         int playhead) {
  if (result->provisional) {
    provisional_frame_ = frame;
    provisional_ = std::move(result);
    return;
  }
  if (is_ready(frame)) return;
  forget(frame);
  drop_provisional({frame, frame});
  facts.masked = facts.rendered = true;
  facts_[frame] = facts;
  results_[frame] = std::move(result);
  bytes_ += facts.bytes;
  ++rendered_count_;
  trim(playhead);
}

void PreviewCache::trim(int playhead) {
  while (bytes_ > limit_ && !results_.empty()) {
    const auto last = std::ranges::max_element(
        results_, {}, [&](const auto& entry) { return rank_of(entry.first, playhead); });
    if (last->first == playhead) return;
    bytes_ -= facts_[last->first].bytes;
    results_.erase(last);
  }
}

std::shared_ptr<const FrameResult> PreviewCache::find(int frame) const {
  if (const auto found = results_.find(frame); found != results_.end()) return found->second;
  return frame == provisional_frame_ ? provisional_ : nullptr;
}

std::optional<int> PreviewCache::next_to_render(int playhead) const {
  const int count = static_cast<int>(facts_.size());
  std::size_t bytes_wanted = 0;
  for (int rank = 0, seen = 0; seen < count; ++rank) {
    const int frame = frame_at_rank(rank, playhead);
    if (frame < 0 || frame >= count) continue;
    ++seen;
    const FrameFacts& facts = facts_[frame];
    if (!facts.masked) continue;
    bytes_wanted += facts.bytes;
    if (!facts.rendered || ((rank == 0 || bytes_wanted <= limit_) && !is_ready(frame))) return frame;
  }
  return {};
}

std::optional<int> PreviewCache::next_flagged(int frame, int step) const {
  const auto flagged = [&](int index) {
    return index >= 0 && index < std::ssize(facts_) && facts_[index].flagged();
  };
  // A run of flagged frames is one place to look at.
  for (int next = frame + step; next >= 0 && next < std::ssize(facts_); next += step) {
    if (flagged(next) && !flagged(next - 1)) return next;
  }
  return {};
}

}  // namespace revisage
