#pragma once

#include <optional>

#include "core/project/project_job.h"
#include "ui/document/document.h"
#include "ui/document/playhead.h"
#include "ui/workers/activity.h"
#include "ui/workers/worker.h"

namespace revisage {

/// Makes whatever tracks the document lacks, nearest to the playhead first, and adds them as they grow.
class TrackingWorker : public Activity {
  Q_OBJECT

 public:
  TrackingWorker(Document& document, const Playhead& playhead, Resources resources);

 Q_SIGNALS:
  /// `frame` is the first that the track did not reach.
  void ended_early(const QString& message, int frame);
  void failed(const QString& message);

 private:
  void keep_up();
  void track(const Job& job, const std::shared_ptr<const Video>& video, const MissingTrack& missing);
  void add(const MissingTrack& missing, const Track& track);
  void stop_all();

  Document& document_;
  const Playhead& playhead_;
  Resources resources_;
  std::optional<MissingTrack> running_;
  Worker worker_;
};

}  // namespace revisage
