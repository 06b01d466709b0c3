#include "core/media/stepping_reader.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace revisage {
namespace {

constexpr int pixels_kept = 100'000'000;  // 48 frames of 1080p.
constexpr int few_frames = 4;

}  // namespace

SteppingReader::SteppingReader(std::shared_ptr<const Video> video)
    : video_(std::move(video)),
      reader_(video_),
      capacity_(std::clamp(pixels_kept / video_->size().area(), 2 * few_frames, 128)) {}

VideoFrame SteppingReader::read(int frame, const Task& task) {
  const int stepped_back = std::exchange(last_asked_, frame) - frame;
  if (!frames_.contains(frame) && stepped_back > 0 && stepped_back <= 2 * few_frames) {
    for (int earlier = std::max(video_->keyframe_before(frame), frame - capacity_ / 2); earlier < frame;
         ++earlier) {
      decode(earlier, task);
    }
  }
  decode(frame, task);
  return frames_.at(frame);
}

int SteppingReader::nearest_at_hand(int frame) const {
  if (frames_.contains(frame)) return frame;
  const int keyframe = video_->keyframe_before(frame);
  const bool on_the_way = keyframe <= last_decoded_ && last_decoded_ < frame;
  if (frame - (on_the_way ? last_decoded_ : keyframe) <= few_frames) return frame;
  int nearest = on_the_way ? last_decoded_ + few_frames : keyframe;
  for (const auto& [kept, picture] : frames_) {
    if (std::abs(kept - frame) < std::abs(nearest - frame)) nearest = kept;
  }
  return nearest;
}

void SteppingReader::decode(int frame, const Task& task) {
  if (frames_.contains(frame)) return;
  // If this is cancelled, the decoder is left somewhere unknown.
  last_decoded_ = -1;
  frames_[frame] = reader_.read(frame, task);
  last_decoded_ = frame;
  if (std::ssize(frames_) > capacity_) {
    const bool first_is_further =
        last_asked_ - frames_.begin()->first > frames_.rbegin()->first - last_asked_;
    frames_.erase(first_is_further ? frames_.begin() : std::prev(frames_.end()));
  }
}

}  // namespace revisage
