#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/base/frame_range.h"
#include "core/mask/packed_mask.h"

namespace revisage {

/// How a keyframe's shape gets to other frames.
enum class Motion { hold, interpolate, follow_object, stick_to_face };

/// Which frames a keyframe speaks for, besides its own.
enum class Reach { both, forward, backward, one_frame };

/// The masks that tracking found, starting next to the keyframe and leading away from it.
struct Track {
  enum class End {
    open,  ///< It could go further.
    cut,
    lost,
    stopped,  ///< By the user.
  };
  std::vector<PackedMask> masks;
  End end = End::open;

  int length() const { return static_cast<int>(masks.size()); }
};

struct Keyframe {
  int frame = 0;
  PackedMask shape;
  Motion motion = Motion::hold;
  Reach reach = Reach::both;
  std::shared_ptr<const Track> forward_track;
  std::shared_ptr<const Track> backward_track;

  /// A `step` is +1 for forward and -1 for backward.
  bool reaches(int step) const {
    return reach == Reach::both || reach == (step > 0 ? Reach::forward : Reach::backward);
  }
  bool is_tracked() const {
    return !shape.empty() && (motion == Motion::follow_object || motion == Motion::stick_to_face);
  }
  const std::shared_ptr<const Track>& track(int step) const {
    return step > 0 ? forward_track : backward_track;
  }

  /// A copy without tracks, which no longer hold once the shape, the frame or the motion changes.
  Keyframe untracked() const { return {frame, shape, motion, reach}; }
};

/// Tracking that is still to be done.
struct TrackRequest {
  int frame = 0;
  PackedMask shape;
  Motion motion = Motion::follow_object;
  int step = 1;
  int length = 0;

  /// Whether both ask for the same track, whatever its length.
  bool starts_like(const TrackRequest& other) const {
    return frame == other.frame && shape == other.shape && motion == other.motion && step == other.step;
  }
};

/// Where the mask of one frame comes from. The pointers last as long as the Keyframes do.
struct MaskOrigin {
  const Keyframe* keyframe = nullptr;  ///< The one in charge, even if its track does not get this far.
  const PackedMask* shape = nullptr;
  const PackedMask* target = nullptr;  ///< If set, the shape is `share` of the way to this one.
  double share = 0;

  bool empty() const { return shape == nullptr || shape->empty(); }
};

/// A layer's keyframes in order of time. Immutable and cheap to copy.
class Keyframes {
 public:
  Keyframes() : Keyframes(std::vector<Keyframe>()) {}
  /// Of two keyframes on one frame, the later in the list stays.
  explicit Keyframes(std::vector<Keyframe> keyframes);

  std::span<const Keyframe> all() const;
  const Keyframe* find(int frame) const;
  MaskOrigin origin_of(int frame) const;

  Keyframes with(Keyframe keyframe) const;
  Keyframes without(int frame) const;

  /// The tracks that masks inside `span` need and lack.
  std::vector<TrackRequest> missing_tracks(FrameRange span) const;

  /// Unchanged if the keyframe that made the request has been changed since.
  Keyframes with_track(const TrackRequest& request, Track track) const;

  /// True for copies of one another only, which is enough to see that an edit left them alone.
  bool operator==(const Keyframes&) const = default;

 private:
  struct Index;
  int needed_length(const Keyframe& keyframe, int step, FrameRange span) const;

  std::shared_ptr<const Index> index_;
};

}  // namespace revisage
