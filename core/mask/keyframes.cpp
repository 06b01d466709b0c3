#include "core/mask/keyframes.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace revisage {
namespace {

using KeyframeList = std::vector<const Keyframe*>;

/// The nearest keyframe beyond `frame` in the direction of `step`.
const Keyframe* neighbour(const KeyframeList& list, int frame, int step) {
  if (step > 0) {
    const auto after = std::ranges::upper_bound(list, frame, {}, &Keyframe::frame);
    return after == list.end() ? nullptr : *after;
  }
  const auto at = std::ranges::lower_bound(list, frame, {}, &Keyframe::frame);
  return at == list.begin() ? nullptr : *(at - 1);
}

MaskOrigin carried(const Keyframe& keyframe, int frame) {
  if (!keyframe.is_tracked()) return {&keyframe, &keyframe.shape};
  const auto& track = keyframe.track(frame - keyframe.frame);
  const int distance = std::abs(frame - keyframe.frame);
  return {&keyframe, track && distance <= track->length() ? &track->masks[distance - 1] : nullptr};
}

MaskOrigin first_that_arrives(const Keyframe& preferred, const Keyframe& other, int frame) {
  const MaskOrigin origin = carried(preferred, frame);
  const MaskOrigin fallback = carried(other, frame);
  return origin.shape != nullptr || fallback.shape == nullptr ? origin : fallback;
}

bool interpolates(const Keyframe& before, const Keyframe& after) {
  if (before.is_tracked() || after.shape.empty()) return false;
  return before.motion == Motion::interpolate || (after.motion == Motion::interpolate && after.reaches(-1));
}

/// The mask of a frame between two keyframes, of which `before` reaches forward.
MaskOrigin between(const Keyframe& before, const Keyframe& after, int frame) {
  if (after.reaches(-1) && after.is_tracked()) {
    const bool before_is_nearer = before.is_tracked() && frame - before.frame <= after.frame - frame;
    return before_is_nearer ? first_that_arrives(before, after, frame)
                            : first_that_arrives(after, before, frame);
  }
  if (interpolates(before, after)) {
    const double share = static_cast<double>(frame - before.frame) / (after.frame - before.frame);
    return {before.motion == Motion::interpolate ? &before : &after, &before.shape, &after.shape, share};
  }
  return carried(after.reach == Reach::backward ? after : before, frame);
}

}  // namespace

struct Keyframes::Index {
  std::vector<Keyframe> all;
  KeyframeList reaching;  ///< All but those for one frame, which leave their neighbours as they are.
  KeyframeList reaching_forward;
};

Keyframes::Keyframes(std::vector<Keyframe> keyframes) {
  auto index = std::make_shared<Index>();
  if (!std::ranges::is_sorted(keyframes, {}, &Keyframe::frame)) {
    std::ranges::stable_sort(keyframes, {}, &Keyframe::frame);
  }
  index->all.reserve(keyframes.size());
  for (Keyframe& keyframe : keyframes) {
    if (!index->all.empty() && index->all.back().frame == keyframe.frame) index->all.pop_back();
    index->all.push_back(std::move(keyframe));
  }
  for (const Keyframe& keyframe : index->all) {
    if (keyframe.reach != Reach::one_frame) index->reaching.push_back(&keyframe);
    if (keyframe.reaches(1)) index->reaching_forward.push_back(&keyframe);
  }
  index_ = std::move(index);
}

std::span<const Keyframe> Keyframes::all() const {
  return index_->all;
}

const Keyframe* Keyframes::find(int frame) const {
  const auto found = std::ranges::lower_bound(index_->all, frame, {}, &Keyframe::frame);
  return found != index_->all.end() && found->frame == frame ? &*found : nullptr;
}

MaskOrigin Keyframes::origin_of(int frame) const {
  if (const Keyframe* own = find(frame)) return {own, &own->shape};
  const Keyframe* before = neighbour(index_->reaching_forward, frame, -1);
  const Keyframe* after = neighbour(index_->reaching, frame, 1);
  if (before != nullptr) return after != nullptr ? between(*before, *after, frame) : carried(*before, frame);
  return after != nullptr && after->reaches(-1) ? carried(*after, frame) : MaskOrigin();
}

Keyframes Keyframes::with(Keyframe keyframe) const {
  std::vector<Keyframe> keyframes = index_->all;
  const auto place = std::ranges::upper_bound(keyframes, keyframe.frame, {}, &Keyframe::frame);
  keyframes.insert(place, std::move(keyframe));
  return Keyframes(std::move(keyframes));
}

Keyframes Keyframes::without(int frame) const {
  std::vector<Keyframe> keyframes = index_->all;
  std::erase_if(keyframes, [frame](const Keyframe& keyframe) { return keyframe.frame == frame; });
  return Keyframes(std::move(keyframes));
}

int Keyframes::needed_length(const Keyframe& keyframe, int step, FrameRange span) const {
  const int to_span_end = step > 0 ? span.last - keyframe.frame : keyframe.frame - span.first;
  const Keyframe* other =
      neighbour(step > 0 ? index_->reaching_forward : index_->reaching, keyframe.frame, step);
  if (other == nullptr) return to_span_end;
  if (!span.contains(keyframe.frame) && !span.contains(other->frame) &&
      (keyframe.frame < span.first) == (other->frame < span.first)) {
    return 0;
  }

  const int gap = std::abs(other->frame - keyframe.frame) - 1;
  int left_to_other = 0;
  if (other->is_tracked() && other->reaches(-step) &&
      neighbour(index_->reaching, keyframe.frame, step) == other) {
    // Two tracks meet half way, unless the other one has ended before that.
    left_to_other = step > 0 ? gap / 2 : gap - gap / 2;
    if (const auto& track = other->track(-step); track && track->end != Track::End::open) {
      left_to_other = std::min(left_to_other, track->length());
    }
  }
  return std::min(to_span_end, gap - left_to_other);
}

std::vector<TrackRequest> Keyframes::missing_tracks(FrameRange span) const {
  std::vector<TrackRequest> requests;
  for (const Keyframe* keyframe : index_->reaching) {
    for (const int step : {1, -1}) {
      if (!keyframe->is_tracked() || !keyframe->reaches(step)) continue;
      const auto& track = keyframe->track(step);
      const int length = needed_length(*keyframe, step, span);
      if (track ? track->end == Track::End::open && track->length() < length : length > 0) {
        requests.push_back({keyframe->frame, keyframe->shape, keyframe->motion, step, length});
      }
    }
  }
  return requests;
}

Keyframes Keyframes::with_track(const TrackRequest& request, Track track) const {
  const Keyframe* found = find(request.frame);
  if (found == nullptr || found->shape != request.shape || found->motion != request.motion) return *this;
  Keyframe keyframe = *found;
  (request.step > 0 ? keyframe.forward_track : keyframe.backward_track) =
      std::make_shared<const Track>(std::move(track));
  return with(std::move(keyframe));
}

}  // namespace revisage
