#pragma once

#include <QObject>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "core/base/task.h"

namespace revisage {

class Worker;

/// What a piece of background work is given.
class Job {
 public:
  Job(Worker& worker, Task task) : task(std::move(task)), worker_(worker) {}

  /// Runs `use` on the GUI thread, unless the work has been cancelled by then. That is what keeps results
  /// older than the last edit from ever arriving.
  void deliver(std::function<void()> use) const;
  void deliver_even_if_cancelled(std::function<void()> use) const;

  const Task task;

 private:
  Worker& worker_;
};

/// A background thread that does one piece of work at a time, and keeps only the newest one waiting.
/// Its functions are for the GUI thread, and none of them waits; only the destructor does.
class Worker : public QObject {
  Q_OBJECT

 public:
  using Work = std::function<void(const Job&)>;

  Worker();
  ~Worker() override;

  /// Cancels what is running.
  void start(Work work);
  /// Lets what is running finish first.
  void start_next(Work work);
  void cancel();

  /// Holds the work at its next report of progress.
  void set_paused(bool paused);

  /// False from the moment of a cancel, while the thread may still be unwinding.
  bool is_busy() const { return unfinished_ > 0; }
  /// Whether the thread has nothing left to do, not even unwinding.
  bool is_at_rest() const;

 Q_SIGNALS:
  void progressed(const QString& stage, int done, int total);
  void failed(const QString& message);
  /// After the deliveries and any failure of work that was not cancelled.
  void finished();

 private:
  void serve(const std::stop_token& shutdown);
  void run(const Work& work, const std::stop_token& stop);

  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  Work waiting_;
  std::stop_source stop_;
  bool paused_ = false;
  bool running_ = false;
  int unfinished_ = 0;
  std::jthread thread_;
};

}  // namespace revisage
