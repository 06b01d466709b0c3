#include "ui/workers/export_jobs.h"

#include <QStringList>
#include <algorithm>
#include <utility>

#include "core/pipeline/export.h"
#include "core/project/project_job.h"

namespace revisage {

using State = ExportJob::State;

ExportJobs::ExportJobs() {
  connect(&worker_, &Worker::progressed, this,
          [this](const QString& stage, int done, int total) { show(stage, done, total); });
  connect(&worker_, &Worker::failed, this,
          [this](const QString& message) { finish(State::failed, message); });
  connect(this, &Activity::pause_changed, &worker_, &Worker::set_paused);
  connect(this, &Activity::cancel_requested, this, [this] { finish(State::cancelled, {}); });
}

void ExportJobs::add(std::shared_ptr<const Snapshot> snapshot, ExportSettings settings) {
  jobs_.push_back({std::move(snapshot), std::move(settings)});
  if (first_in(State::running) == nullptr) start_next();
  Q_EMIT list_changed();
}

void ExportJobs::cancel(int index) {
  ExportJob& job = jobs_.at(index);
  if (job.state == State::running) finish(State::cancelled, {});
  if (job.state == State::waiting) job = {.settings = job.settings, .state = State::cancelled};
  Q_EMIT list_changed();
}

void ExportJobs::clear_finished() {
  std::erase_if(jobs_, [](const ExportJob& job) { return job.is_over(); });
  Q_EMIT list_changed();
}

ExportJob* ExportJobs::first_in(State state) {
  const auto found = std::ranges::find(jobs_, state, &ExportJob::state);
  return found == jobs_.end() ? nullptr : &*found;
}

void ExportJobs::start_next() {
  ExportJob* next = first_in(State::waiting);
  if (next == nullptr) {
    end();
    return;
  }
  next->state = State::running;
  worker_.start([this, snapshot = next->snapshot, settings = next->settings](const Job& job) {
    const Resources& resources = snapshot->resources();
    const RemovalJob removal = complete_job(snapshot->project(), snapshot->job().video, resources, job.task);
    QStringList notes;
    for (const std::string& note : export_video(removal, resources, settings, job.task).notes) {
      notes << QString::fromStdString(note);
    }
    job.deliver([this, notes] { finish(State::done, notes.join('\n')); });
  });
  show(tr("Exporting"));
}

void ExportJobs::finish(State state, const QString& remarks) {
  ExportJob* running = first_in(State::running);
  if (running == nullptr) return;
  worker_.cancel();
  set_paused(false);
  const ExportJob job = *running = {.settings = running->settings, .state = state, .remarks = remarks};
  start_next();
  Q_EMIT list_changed();
  if (state != State::cancelled) Q_EMIT ended(job);
}

}  // namespace revisage
