#pragma once

#include "core/pipeline/removal_job.h"
#include "core/propagate/track_mask.h"

namespace revisage {

/// track_mask() with the follower that the request's motion calls for.
Track make_track(const std::shared_ptr<const Video>& video, const TrackRequest& request,
                 const Resources& resources, const Task& task, const TrackObserver& on_progress = {});

}  // namespace revisage
