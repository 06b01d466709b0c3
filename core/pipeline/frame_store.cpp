#include "core/pipeline/frame_store.h"

#include <algorithm>
#include <chrono>

namespace revisage {
namespace {

constexpr std::size_t cursor_count = 2;  // One just ahead of the target, and one far ahead in the bank.
constexpr int slack = 6;                 // Threads render a few frames apart.

}  // namespace

std::shared_ptr<FrameStore> FrameStore::of(const std::shared_ptr<const Video>& video) {
  static std::mutex mutex;
  static std::map<const Video*, std::weak_ptr<FrameStore>> stores;
  const std::scoped_lock lock(mutex);
  std::erase_if(stores, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<FrameStore> store = stores[video.get()].lock();
  if (!store) stores[video.get()] = store = std::make_shared<FrameStore>(video);
  return store;
}

FrameStore::FrameStore(std::shared_ptr<const Video> video)
    : video_(std::move(video)), spacing_(ReferenceSpacing::for_frames_of(video_->size())) {}

bool FrameStore::is_wanted(int frame) const {
  // An export's analysis runs a chunk ahead, and offers the bank on its way.
  const FrameRange targets{target_ - slack, target_ + chunk_length + 2 * slack};
  const FrameRange reach = frames_of_chunks(chunks_of_frames(targets).widened(chunk_reach));
  return std::abs(frame - target_) <= spacing_.near + slack ||
         (spacing_.is_in_bank(frame) && reach.contains(frame));
}

void FrameStore::move_to(int target, const VideoFrame& picture) {
  const std::scoped_lock lock(frames_mutex_);
  target_ = target;
  if (!picture.empty()) frames_[target] = picture;
  std::erase_if(frames_, [&](const auto& entry) { return !is_wanted(entry.first); });
}

void FrameStore::offer(int frame, const VideoFrame& picture) {
  const std::scoped_lock lock(frames_mutex_);
  if (is_wanted(frame)) frames_.try_emplace(frame, picture);
}

VideoFrame FrameStore::find(int frame) {
  const std::scoped_lock lock(frames_mutex_);
  const auto found = frames_.find(frame);
  return found == frames_.end() ? VideoFrame() : found->second;
}

FrameStore::Cursor& FrameStore::cursor_for(int frame) {
  const int keyframe = video_->keyframe_before(frame);
  const auto progress = [&](const Cursor& cursor) {
    return cursor.next <= frame && cursor.next >= keyframe ? cursor.next : -1;
  };
  auto best = std::ranges::max_element(cursors_, {}, progress);
  if (best == cursors_.end() || progress(*best) < 0) {
    if (cursors_.size() < cursor_count) cursors_.push_back({VideoReader(video_)});
    best = std::prev(cursors_.end());
    best->next = keyframe;
  }
  cursors_.splice(cursors_.begin(), cursors_, best);
  return cursors_.front();
}

VideoFrame FrameStore::read(int frame, const Task& task) {
  if (VideoFrame known = find(frame); !known.empty()) return known;
  std::unique_lock decoding(decoding_, std::defer_lock);
  while (!decoding.try_lock_for(std::chrono::milliseconds(10))) task.throw_if_stopped();
  if (VideoFrame known = find(frame); !known.empty()) return known;

  for (Cursor& cursor = cursor_for(frame);;) {
    const int next = cursor.next++;
    std::unique_lock lock(frames_mutex_);
    if (next != frame && (!is_wanted(next) || frames_.contains(next))) continue;
    lock.unlock();
    VideoFrame picture = cursor.reader.read(next, task);
    lock.lock();
    if (is_wanted(next)) frames_[next] = picture;
    if (next == frame) return picture;
  }
}

}  // namespace revisage
