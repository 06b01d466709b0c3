#include "ui/workers/worker.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <utility>

#include "core/image/cores.h"

namespace revisage {
namespace {

constexpr int milliseconds_between_reports = 60;

}  // namespace

void Job::deliver(std::function<void()> use) const {
  deliver_even_if_cancelled([stop = task.stop, use = std::move(use)] {
    if (!stop.stop_requested()) use();
  });
}

void Job::deliver_even_if_cancelled(std::function<void()> use) const {
  QMetaObject::invokeMethod(&worker_, std::move(use), Qt::QueuedConnection);
}

Worker::Worker() : thread_([this](const std::stop_token& shutdown) { serve(shutdown); }) {}

Worker::~Worker() {
  cancel();
}

void Worker::start(Work work) {
  cancel();
  start_next(std::move(work));
}

void Worker::start_next(Work work) {
  const std::scoped_lock lock(mutex_);
  if (!waiting_) ++unfinished_;
  std::swap(waiting_, work);
  wake_.notify_all();
}

void Worker::cancel() {
  Work dropped;
  std::stop_source stop;
  {
    const std::scoped_lock lock(mutex_);
    std::swap(waiting_, dropped);
    std::swap(stop_, stop);
    unfinished_ = 0;
  }
  stop.request_stop();
}

void Worker::set_paused(bool paused) {
  const std::scoped_lock lock(mutex_);
  paused_ = paused;
  wake_.notify_all();
}

bool Worker::is_at_rest() const {
  const std::scoped_lock lock(mutex_);
  return !running_ && !waiting_;
}

void Worker::serve(const std::stop_token& shutdown) {
  prepare_thread();
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, shutdown, [this] { return static_cast<bool>(waiting_); })) {
    Work work = std::exchange(waiting_, nullptr);
    const std::stop_token stop = stop_.get_token();
    running_ = true;
    lock.unlock();
    run(work, stop);
    work = nullptr;
    lock.lock();
    running_ = false;
  }
}

void Worker::run(const Work& work, const std::stop_token& stop) {
  const Job quiet(*this, {.stop = stop});
  QElapsedTimer since_report;
  const auto on_progress = [&](const Progress& progress) {
    std::unique_lock lock(mutex_);
    if (!wake_.wait(lock, stop, [this] { return !paused_; })) throw Cancelled();
    if (since_report.isValid() && !since_report.hasExpired(milliseconds_between_reports)) return;
    since_report.start();
    const QString stage = QCoreApplication::translate("Stage", std::string(progress.stage).c_str());
    quiet.deliver([this, stage, done = progress.done, total = progress.total] {
      Q_EMIT progressed(stage, done, total);
    });
  };

  QString failure;
  try {
    work(Job(*this, {.stop = stop, .on_progress = on_progress}));
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception& error) {
    failure = QString::fromStdString(message_of(error)).trimmed();
  }
  quiet.deliver([this, failure] {
    --unfinished_;
    if (!failure.isNull()) Q_EMIT failed(failure);
    Q_EMIT finished();
  });
}

}  // namespace revisage
