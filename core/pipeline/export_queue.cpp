#include "core/pipeline/export_queue.h"

#include <algorithm>
#include <chrono>

#include "core/image/cores.h"
#include "core/pipeline/reference_reach.h"

namespace revisage {
namespace {

constexpr std::chrono::milliseconds poll_interval(50);
constexpr int most_workers = 4;  // Each has working memory of its own.

}  // namespace

ExportQueue::ExportQueue(const RemovalJob& job, const Resources& resources, std::vector<FrameRange> frames,
                         bool patch_only)
    : remover_(job, resources),
      frames_(std::move(frames)),
      patch_only_(patch_only),
      workers_(std::clamp(core_count(), 1, most_workers)),
      reader_(job.video) {}

ExportQueue::~ExportQueue() {
  stop_.request_stop();
}

void ExportQueue::start(void (ExportQueue::*work)(const Task&)) {
  threads_.emplace_back([this, work] {
    prepare_thread();
    try {
      (this->*work)({.stop = stop_.get_token()});
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
    changed_.notify_all();
  });
}

void ExportQueue::analyse(const Task& task) {
  int earlier = 0;
  // It stays just a chunk ahead, so that the references which it decodes are still there when they are
  // wanted.
  const auto keep_pace = [&](const Progress& progress) {
    std::unique_lock lock(mutex_);
    analysis_progress_ = progress;
    changed_.wait(lock, task.stop, [&] { return earlier + progress.done <= taken_ + chunk_length; });
  };
  for (const FrameRange frames : frames_) {
    remover_.analyse(frames, {task.stop, keep_pace});
    earlier += frames.size();
  }
  const std::scoped_lock lock(mutex_);
  analysed_ = true;
}

void ExportQueue::wait_for_analysis(int frame, const Task& task) {
  for (std::unique_lock lock(mutex_); !analysed_;) {
    task.throw_if_stopped();
    lock.unlock();
    if (remover_.is_analysed(frame)) return;
    lock.lock();
    changed_.wait_for(lock, task.stop, poll_interval, [&] { return analysed_; });
  }
}

std::optional<ExportQueue::Decoded> ExportQueue::decode_next(const Task& task) {
  const std::scoped_lock decoding(decoding_);
  if (range_ == frames_.size()) return std::nullopt;
  {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, task.stop, [&] { return decoded_ - taken_ < workers_ + 2; });
  }
  const int frame = frames_[range_].first + offset_;
  wait_for_analysis(frame, task);
  task.throw_if_stopped();
  VideoFrame picture = remover_.source_of(frame, reader_, task);
  if (++offset_ == frames_[range_].size()) {
    ++range_;
    offset_ = 0;
  }
  return Decoded{decoded_++, frame, std::move(picture)};
}

void ExportQueue::render(const Task& task) {
  while (const std::optional<Decoded> decoded = decode_next(task)) {
    const std::vector<Patch> patches = remover_.render(decoded->frame, decoded->picture, task);
    VideoFrame result =
        patch_only_ ? decoded->picture.overlay_of(patches) : decoded->picture.patched(patches);
    const std::scoped_lock lock(mutex_);
    ready_.emplace(decoded->place, std::move(result));
    changed_.notify_all();
  }
}

VideoFrame ExportQueue::next(const Task& task) {
  if (threads_.empty()) {
    start(&ExportQueue::analyse);
    for (int i = 0; i < workers_; ++i) start(&ExportQueue::render);
  }
  std::unique_lock lock(mutex_);
  while (!changed_.wait_for(lock, task.stop, poll_interval,
                            [&] { return ready_.contains(taken_) || failure_; })) {
    const std::optional<Progress> progress = taken_ == 0 ? analysis_progress_ : std::nullopt;
    lock.unlock();
    task.throw_if_stopped();
    if (progress) task.report(*progress);
    lock.lock();
  }
  if (failure_) std::rethrow_exception(failure_);
  VideoFrame frame = std::move(ready_.extract(taken_++).mapped());
  changed_.notify_all();
  return frame;
}

}  // namespace revisage
