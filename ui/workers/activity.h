#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <optional>

namespace revisage {

/// Long work as the user sees it: what it is, how far it has got, and the means to pause and cancel it.
class Activity : public QObject {
  Q_OBJECT

 public:
  /// Begins, or moves on. A new `text` or `total` starts a new estimate of the time left.
  void show(const QString& text, int done = 0, int total = 0);
  void end();

  bool is_running() const { return !text_.isEmpty(); }
  const QString& text() const { return text_; }
  double share_done() const { return total_ > 0 ? static_cast<double>(done_) / total_ : 0; }
  std::optional<double> seconds_left() const;

  bool is_paused() const { return paused_; }
  void set_paused(bool paused);

 Q_SIGNALS:
  void changed();
  void pause_changed(bool paused);
  void cancel_requested();

 private:
  void restart_estimate();

  QString text_;
  int done_ = 0;
  int total_ = 0;
  int done_at_start_ = 0;
  bool paused_ = false;
  QElapsedTimer clock_;
};

}  // namespace revisage
