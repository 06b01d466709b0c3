#include "ui/workers/tracking_worker.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/project/project_tracks.h"

namespace revisage {
namespace {

constexpr int milliseconds_between_updates = 300;

Track track_so_far(const Project& project, const MissingTrack& missing) {
  const Keyframe* keyframe = project.find_layer(missing.layer_id)->keyframes.find(missing.request.frame);
  const auto& track = keyframe->track(missing.request.step);
  return track ? *track : Track();
}

void put(Project& project, const MissingTrack& missing, Track track) {
  Keyframes& keyframes = project.find_layer(missing.layer_id)->keyframes;
  keyframes = keyframes.with_track(missing.request, std::move(track));
}

void stop(Project& project, const MissingTrack& missing) {
  put(project, missing, {track_so_far(project, missing).masks, Track::End::stopped});
}

}  // namespace

TrackingWorker::TrackingWorker(Document& document, const Playhead& playhead, Resources resources)
    : document_(document), playhead_(playhead), resources_(std::move(resources)) {
  connect(&document, &Document::opened, this, [this] {
    running_.reset();
    keep_up();
  });
  connect(&document, &Document::changed, this, &TrackingWorker::keep_up);
  connect(&worker_, &Worker::progressed, this, &Activity::show);
  connect(&worker_, &Worker::failed, this, [this](const QString& message) {
    if (running_) document_.amend([one = *running_](Project& project) { stop(project, one); });
    Q_EMIT failed(message);
  });
  connect(this, &Activity::pause_changed, &worker_, &Worker::set_paused);
  connect(this, &Activity::cancel_requested, this, &TrackingWorker::stop_all);
}

void TrackingWorker::keep_up() {
  const std::vector<MissingTrack> missing = missing_tracks(document_.project());
  const auto is_under_way = [this](const MissingTrack& one) {
    return one.layer_id == running_->layer_id && one.request.starts_like(running_->request) &&
           one.request.length <= running_->request.length;
  };
  if (running_ && std::ranges::any_of(missing, is_under_way)) return;
  worker_.cancel();
  running_.reset();
  if (missing.empty()) {
    end();
    return;
  }
  running_ = std::ranges::min(missing, {}, [this](const MissingTrack& one) {
    return std::abs(one.request.frame + one.request.step - playhead_.frame());
  });
  worker_.start(
      [this, video = document_.video(), one = *running_](const Job& job) { track(job, video, one); });
  show(tr("Tracking"));
}

void TrackingWorker::track(const Job& job, const std::shared_ptr<const Video>& video,
                           const MissingTrack& missing) {
  QElapsedTimer since_update;
  since_update.start();
  const auto send = [&](const Track& track) { job.deliver([this, missing, track] { add(missing, track); }); };
  send(make_track(video, missing.request, resources_, job.task, [&](const Track& partial) {
    if (!since_update.hasExpired(milliseconds_between_updates)) return;
    since_update.start();
    send(partial);
  }));
}

void TrackingWorker::add(const MissingTrack& missing, const Track& track) {
  const bool ended = track.end != Track::End::open;
  if (!ended && track.length() <= track_so_far(document_.project(), missing).length()) return;
  document_.amend([&](Project& project) { put(project, missing, track); });
  if (!ended) return;
  const int frame = missing.request.frame + missing.request.step * (track.length() + 1);
  Q_EMIT ended_early(track.end == Track::End::cut
                         ? tr("Tracking stopped at frame %1, where there is a cut.").arg(frame)
                         : tr("Tracking lost its target at frame %1. Paint it there to carry on.").arg(frame),
                     frame);
}

void TrackingWorker::stop_all() {
  document_.amend([](Project& project) {
    for (auto missing = missing_tracks(project); !missing.empty(); missing = missing_tracks(project)) {
      for (const MissingTrack& one : missing) stop(project, one);
    }
  });
}

}  // namespace revisage
