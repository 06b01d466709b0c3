#pragma once

#include <deque>

#include "ui/workers/activity.h"
#include "ui/workers/worker.h"

namespace revisage {

/// One-off work that the user asked for, done in order and shown in the status bar.
class Errands : public Activity {
  Q_OBJECT

 public:
  Errands();

  void run(const QString& title, Worker::Work work);
  void cancel_all();

 Q_SIGNALS:
  void failed(const QString& message);

 private:
  void start_next();

  std::deque<std::pair<QString, Worker::Work>> waiting_;
  Worker worker_;
};

}  // namespace revisage
