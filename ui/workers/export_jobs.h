#pragma once

#include <vector>

#include "core/media/export_settings.h"
#include "ui/workers/activity.h"
#include "ui/workers/snapshot.h"
#include "ui/workers/worker.h"

namespace revisage {

struct ExportJob {
  enum class State { waiting, running, done, failed, cancelled };

  std::shared_ptr<const Snapshot> snapshot;  ///< Let go once the job is over.
  ExportSettings settings;
  State state = State::waiting;
  QString remarks;  ///< Why it failed, or what the user should know of its result.

  bool is_over() const { return state != State::waiting && state != State::running; }
};

/// The queue of exports. Each renders the project as it was when it was queued, so editing can go on.
class ExportJobs : public Activity {
  Q_OBJECT

 public:
  ExportJobs();

  const std::vector<ExportJob>& all() const { return jobs_; }
  void add(std::shared_ptr<const Snapshot> snapshot, ExportSettings settings);
  void cancel(int index);
  void clear_finished();
  bool is_at_rest() const { return worker_.is_at_rest(); }

 Q_SIGNALS:
  void list_changed();
  /// Done or failed, but not cancelled.
  void ended(const revisage::ExportJob& job);

 private:
  ExportJob* first_in(ExportJob::State state);
  void start_next();
  void finish(ExportJob::State state, const QString& remarks);

  std::vector<ExportJob> jobs_;
  Worker worker_;
};

}  // namespace revisage
