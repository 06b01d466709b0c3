#include "ui/workers/preview_worker.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/pipeline/remover.h"
#include "core/project/project_changes.h"

namespace revisage {
namespace {

constexpr int settling_milliseconds = 250;
constexpr int nearby_frames = 48;  // Work this near the playhead is likely to be of use there.

FrameFacts facts_of(const std::vector<Patch>& patches, const std::vector<FaceSummary>& faces) {
  FrameFacts facts{.doubtful_track = std::ranges::any_of(faces, &FaceSummary::doubtful),
                   .faces = static_cast<std::uint8_t>(faces.size()),
                   .bytes = sizeof(FrameResult)};
  int filled = 0;
  int generated = 0;
  for (const Patch& patch : patches) {
    facts.bytes += patch.area.area() * (patch.colour.elemSize() + patch.opacity.elemSize() + 1);
    filled += cv::countNonZero(patch.source);
    generated += cv::countNonZero(patch.source == static_cast<int>(PixelSource::generated));
  }
  facts.mostly_generated = generated > filled / 2;
  return facts;
}

}  // namespace

PreviewWorker::PreviewWorker(const Document& document, const Playhead& playhead, Resources resources)
    : document_(document), playhead_(playhead), resources_(std::move(resources)) {
  settling_.setSingleShot(true);
  settling_.setInterval(settling_milliseconds);
  connect(&settling_, &QTimer::timeout, this, &PreviewWorker::render_outward);
  connect(&outward_, &Worker::finished, this, &PreviewWorker::render_outward);
  connect(&outward_, &Worker::progressed, this, [this](const QString& stage, int done, int total) {
    if (cache_.rendered_count() == 0) show(stage, done, total);
  });
  for (const Worker* worker : {&on_screen_, &outward_}) {
    connect(worker, &Worker::failed, this, [this](const QString& message) {
      if (!stopped_) Q_EMIT failed(message);
      stop();
    });
  }
  connect(&document, &Document::opened, this, [this] {
    focus_frame_ = -1;
    focus_source_ = {};
    outward_reader_ = nullptr;
    cuts_.clear();
    end();
    const QSignalBlocker listeners_still_have_the_old_document(this);
    restart();
  });
  connect(&document, &Document::changed, this, &PreviewWorker::on_edit);
  connect(&playhead, &Playhead::moved, this, &PreviewWorker::on_playhead_moved);
  connect(&playhead, &Playhead::speed_changed, this, &PreviewWorker::render_on_screen);
  connect(this, &Activity::cancel_requested, this, &PreviewWorker::stop);
  // Held in mid-analysis, the thread would block the other one; what it has finished is on disk anyway.
  connect(this, &Activity::pause_changed, this,
          [this](bool paused) { paused ? outward_.cancel() : settling_.start(); });
}

void PreviewWorker::set_cache_limit(std::size_t bytes) {
  cache_.set_limit(bytes, playhead_.frame());
  Q_EMIT results_changed();
  settling_.start();
}

void PreviewWorker::focus_on(int frame, VideoFrame source) {
  focus_source_ = std::move(source);
  if (std::exchange(focus_frame_, frame) != frame) render_on_screen();
}

void PreviewWorker::set_held(bool held) {
  if (std::exchange(held_, held) == held) return;
  outward_.cancel();
  render_outward();
}

void PreviewWorker::restart() {
  take_snapshot();
  cache_.reset(document_.project().frame_count);
  note_masks(document_.project().all_frames());
  start_afresh();
}

void PreviewWorker::take_snapshot() {
  snapshot_ = document_.is_open()
                  ? std::make_shared<Snapshot>(document_.project(), document_.video(), resources_)
                  : nullptr;
}

void PreviewWorker::note_masks(FrameRange frames) {
  for (int frame = frames.first; frame <= frames.last; ++frame)
    cache_.set_masked(frame, snapshot_->job().is_masked(frame));
}

void PreviewWorker::on_edit(const Project& before) {
  const bool lacked_tracks = snapshot_->lacks_tracks();
  take_snapshot();
  const EditedFrames edited = edited_frames(before, document_.project());
  for (const FrameRange& frames : edited.stale) cache_.invalidate(frames);
  for (const FrameRange& frames : edited.changed) {
    cache_.drop_provisional(frames);
    note_masks(frames);
  }
  if (!edited.stale.empty() || lacked_tracks != snapshot_->lacks_tracks()) start_afresh();
}

void PreviewWorker::on_playhead_moved() {
  if (playhead_.is_playing()) {
    render_outward();
    return;
  }
  on_screen_.cancel();
  const FrameFacts& facts = cache_.facts(playhead_.frame());
  if (facts.masked && !facts.rendered && std::abs(outward_frame_ - playhead_.frame()) > nearby_frames) {
    outward_.cancel();
  }
  settling_.start();
  render_on_screen();
}

void PreviewWorker::start_afresh() {
  stopped_ = false;
  on_screen_.cancel();
  outward_.cancel();
  settling_.start();
  Q_EMIT results_changed();
  render_on_screen();
}

void PreviewWorker::render_on_screen() {
  const int frame = playhead_.frame();
  if (frame != focus_frame_ || playhead_.is_playing() || !cache_.facts(frame).masked || cache_.find(frame))
    return;
  on_screen_.start([this, snapshot = snapshot_, frame, source = focus_source_](const Job& job) {
    render(job, *snapshot, frame, source,
           snapshot->lacks_tracks() || !snapshot->remover().is_analysed(frame));
  });
}

void PreviewWorker::render_outward() {
  if (!snapshot_ || outward_.is_busy() || settling_.isActive() || is_paused()) return;
  const bool may_render = !stopped_ && !held_ && !snapshot_->lacks_tracks();
  const std::optional<int> frame = may_render ? cache_.next_to_render(playhead_.frame()) : std::nullopt;
  if (!frame) {
    end();
    return;
  }
  outward_frame_ = *frame;
  if (!outward_reader_) outward_reader_ = std::make_shared<VideoReader>(document_.video());
  outward_.start([this, snapshot = snapshot_, reader = outward_reader_, frame = *frame](const Job& job) {
    render(job, *snapshot, frame, reader->read(frame, job.task), false);
  });
  show(tr("Rendering preview"), cache_.rendered_count(), cache_.masked_count());
}

void PreviewWorker::render(const Job& job, const Snapshot& snapshot, int frame, const VideoFrame& source,
                           bool provisional) {
  const Remover& remover = snapshot.remover();
  const auto result =
      std::make_shared<const FrameResult>(provisional ? remover.render_provisional(frame, source, job.task)
                                                      : remover.render(frame, source, job.task),
                                          provisional);
  const FrameRange analysed = provisional ? FrameRange() : FrameRange{frame, frame};
  job.deliver([this, frame, result, cuts = remover.shot_cuts(analysed),
               facts = facts_of(result->patches, remover.faces(analysed))] {
    cuts_.insert(cuts.begin(), cuts.end());
    cache_.store(frame, result, facts, playhead_.frame());
    Q_EMIT results_changed();
  });
}

void PreviewWorker::stop() {
  stopped_ = true;
  outward_.cancel();
  end();
}

}  // namespace revisage
