#include "core/project/project_tracks.h"

#include "core/pipeline/models.h"
#include "core/propagate/face_anchor.h"
#include "core/propagate/object_follower.h"

namespace revisage {

Track make_track(const std::shared_ptr<const Video>& video, const TrackRequest& request,
                 const Resources& resources, const Task& task, const TrackObserver& on_progress) {
  const auto make_follower = [&](const VideoFrame& keyframe) -> std::unique_ptr<MaskFollower> {
    if (request.motion == Motion::stick_to_face) {
      return std::make_unique<FaceAnchor>(load_face_kit(resources), keyframe, request.shape.unpacked());
    }
    return std::make_unique<ObjectFollower>(keyframe, request.shape.unpacked());
  };
  return track_mask(video, request, make_follower, task, on_progress);
}

}  // namespace revisage
