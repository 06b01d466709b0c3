#pragma once

#include <functional>
#include <memory>

#include "core/base/task.h"
#include "core/mask/keyframes.h"
#include "core/media/video.h"
#include "core/propagate/mask_follower.h"

namespace revisage {

using FollowerMaker = std::function<std::unique_ptr<MaskFollower>(const VideoFrame& keyframe)>;
using TrackObserver = std::function<void(const Track&)>;

/// Carries a keyframe's shape as far as asked, or to the first cut or loss. A longer request gives the same
/// masks and more. `on_progress` sees the track after each frame.
Track track_mask(const std::shared_ptr<const Video>& video, const TrackRequest& request,
                 const FollowerMaker& make_follower, const Task& task, const TrackObserver& on_progress);

}  // namespace revisage
