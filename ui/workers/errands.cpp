#include "ui/workers/errands.h"

namespace revisage {

Errands::Errands() {
  connect(&worker_, &Worker::progressed, this,
          [this](const QString& /*stage*/, int done, int total) { show(text(), done, total); });
  connect(&worker_, &Worker::failed, this, &Errands::failed);
  connect(&worker_, &Worker::finished, this, &Errands::start_next);
  connect(this, &Activity::pause_changed, &worker_, &Worker::set_paused);
  connect(this, &Activity::cancel_requested, this, [this] {
    worker_.cancel();
    set_paused(false);
    start_next();
  });
}

void Errands::run(const QString& title, Worker::Work work) {
  waiting_.emplace_back(title, std::move(work));
  start_next();
}

void Errands::cancel_all() {
  waiting_.clear();
  Q_EMIT cancel_requested();
}

void Errands::start_next() {
  if (worker_.is_busy()) return;
  if (waiting_.empty()) {
    end();
    return;
  }
  auto [title, work] = std::move(waiting_.front());
  waiting_.pop_front();
  worker_.start(std::move(work));
  show(title);
}

}  // namespace revisage
