#include "ui/workers/inspection_worker.h"

#include <utility>

#include "core/pipeline/remover.h"
#include "ui/workers/findings.h"

namespace revisage {

InspectionWorker::InspectionWorker(const Document& document, const Playhead& playhead,
                                   const PreviewWorker& preview, const PictureServer& pictures)
    : document_(document), playhead_(playhead), preview_(preview), pictures_(pictures) {
  settling_.setSingleShot(true);
  settling_.setInterval(100);
  connect(&settling_, &QTimer::timeout, this, &InspectionWorker::inspect);
  connect(&document, &Document::updated, this, &InspectionWorker::keep_up);
  connect(&playhead, &Playhead::moved, this, &InspectionWorker::keep_up);
  connect(&pictures, &PictureServer::picture_changed, this, &InspectionWorker::keep_up);
  connect(&worker_, &Worker::progressed, this, &InspectionWorker::progressed);
  connect(&worker_, &Worker::failed, this, &InspectionWorker::failed);
}

void InspectionWorker::set_wanted(const QObject* by, bool wanted) {
  if (wanted) {
    wanted_by_.insert(by);
  } else {
    wanted_by_.erase(by);
  }
  keep_up();
}

void InspectionWorker::keep_up() {
  const Subject subject{playhead_.frame(), document_.revision(),
                        document_.layer() != nullptr ? document_.layer()->id : 0};
  if (std::exchange(subject_, subject) != subject || wanted_by_.empty()) {
    worker_.cancel();
    settling_.stop();
    started_ = false;
    if (std::exchange(findings_, nullptr)) Q_EMIT changed();
  }
  if (!started_ && !wanted_by_.empty() && !settling_.isActive()) settling_.start();
}

void InspectionWorker::inspect() {
  const Picture& picture = pictures_.picture();
  const std::shared_ptr<const Snapshot> snapshot = preview_.snapshot();
  if (picture.frame != subject_.frame || playhead_.is_playing() || snapshot->lacks_tracks()) return;
  started_ = true;
  worker_.start([this, snapshot, subject = subject_, source = picture.source](const Job& job) {
    auto findings = std::make_shared<Findings>();
    findings->inspection = snapshot->remover().inspect(subject.frame, source, job.task);
    if (const std::optional<int> layer = snapshot->index_of(subject.layer_id)) {
      findings->verdict = OverlayStage(snapshot->job(), snapshot->resources())
                              .verdict(*layer, subject.frame, source, job.task);
    }
    job.deliver([this, findings] {
      findings_ = findings;
      Q_EMIT changed();
    });
  });
}

}  // namespace revisage
