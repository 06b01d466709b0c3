#include "core/propagate/track_mask.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/borrow/camera_motion.h"
#include "core/media/stepping_reader.h"

namespace revisage {
namespace {

/// The remover's test for cuts, on frames that come one at a time.
class CutFinder {
 public:
  explicit CutFinder(const VideoFrame& first) : previous_(sketch_of(first)) {}

  bool starts_shot(const VideoFrame& frame) {
    const Sketch sketch = sketch_of(frame);
    steps_.push_back(step_between(std::exchange(previous_, sketch), sketch));
    return is_cut(steps_, static_cast<int>(steps_.size()) - 1);
  }

 private:
  static Sketch sketch_of(const VideoFrame& frame) {
    const int shrink = std::max(1, std::min(frame.size().width, frame.size().height) / 128);
    cv::Mat3f colour;
    frame.picture(frame.size() / shrink).convertTo(colour, CV_32F, 1.0 / 255);
    return Sketch::of_scene(StoredFrame(masked(colour, cv::Mat1b::zeros(colour.size()))));
  }

  Sketch previous_;
  std::vector<SceneStep> steps_;
};

}  // namespace

Track track_mask(const std::shared_ptr<const Video>& video, const TrackRequest& request,
                 const FollowerMaker& make_follower, const Task& task, const TrackObserver& on_progress) {
  SteppingReader frames(video);
  const VideoFrame keyframe = frames.read(request.frame, task.silent());
  const std::unique_ptr<MaskFollower> follower = make_follower(keyframe);
  CutFinder cuts(keyframe);
  Track track;
  while (track.length() < request.length) {
    task.report({"Tracking", track.length(), request.length});
    const VideoFrame frame = frames.read(request.frame + request.step * (track.length() + 1), task.silent());
    if (cuts.starts_shot(frame)) return {std::move(track.masks), Track::End::cut};
    const std::optional<Mask> mask = follower->follow(frame);
    if (!mask) return {std::move(track.masks), Track::End::lost};
    track.masks.emplace_back(*mask);
    if (on_progress) on_progress(track);
  }
  return track;
}

}  // namespace revisage
