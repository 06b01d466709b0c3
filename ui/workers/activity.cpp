#include "ui/workers/activity.h"

#include <utility>

namespace revisage {

void Activity::show(const QString& text, int done, int total) {
  const bool is_new = text != text_ || total != total_ || done < done_;
  text_ = text;
  done_ = done;
  total_ = total;
  if (is_new) restart_estimate();
  Q_EMIT changed();
}

void Activity::end() {
  if (!is_running()) return;
  text_.clear();
  set_paused(false);
  Q_EMIT changed();
}

std::optional<double> Activity::seconds_left() const {
  const double seconds = static_cast<double>(clock_.elapsed()) / 1000;
  if (!is_running() || paused_ || seconds < 1 || done_ == done_at_start_) return {};
  return seconds * (total_ - done_) / (done_ - done_at_start_);
}

void Activity::set_paused(bool paused) {
  if (std::exchange(paused_, paused) == paused) return;
  restart_estimate();
  Q_EMIT pause_changed(paused);
  Q_EMIT changed();
}

void Activity::restart_estimate() {
  clock_.start();
  done_at_start_ = done_;
}

}  // namespace revisage
