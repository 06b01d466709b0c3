#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "ui/document/document.h"
#include "ui/document/playhead.h"
#include "ui/workers/worker.h"

namespace revisage {

/// Moves the playhead by the clock, at the speed that it is set to, so slow decoding drops frames rather than
/// falling behind the sound.
class Player : public QObject {
  Q_OBJECT

 public:
  Player(const Document& document, Playhead& playhead);

  void toggle();
  /// J and L: plays in the direction of `step`, and twice as fast if it already does.
  void shuttle(int step);

  /// Over the in/out range, or the whole clip if there is none.
  void set_looping(bool looping);

  void set_sound(bool on);

 Q_SIGNALS:
  void failed(const QString& message);

 private:
  FrameRange range() const;
  void start_clock();
  void start_sound();
  double now() const;
  void tick();

  const Document& document_;
  Playhead& playhead_;
  bool looping_ = false;
  bool has_sound_ = true;
  double start_time_ = 0;
  QElapsedTimer clock_;
  QTimer ticker_;
  Worker sound_;
};

}  // namespace revisage
