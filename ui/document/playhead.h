#pragma once

#include <QObject>

namespace revisage {

class Document;

/// The frame that the user is looking at, and the speed at which it is meant to move.
class Playhead : public QObject {
  Q_OBJECT

 public:
  explicit Playhead(const Document& document);

  int frame() const { return frame_; }
  /// Stops playback and goes to the nearest frame that exists.
  void seek(int frame);
  void advance_to(int frame);

  /// 0 when stopped, and negative in reverse.
  int speed() const { return speed_; }
  bool is_playing() const { return speed_ != 0; }
  void set_speed(int speed);

 Q_SIGNALS:
  void moved();
  void speed_changed();

 private:
  const Document& document_;
  int frame_ = 0;
  int speed_ = 0;
};

}  // namespace revisage
