#pragma once

#include <QAbstractScrollArea>
#include <optional>

#include "ui/session/session.h"
#include "ui/timeline/timeline_layout.h"

namespace revisage {

/// The clip from left to right: scrubbing, zoom, and the dragging of keyframes, spans and in/out marks.
class Timeline : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit Timeline(Session& session);

  TimelineLayout places() const;
  /// About the playhead. The whole clip is as far out as it goes.
  void zoom_by(double factor);

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 protected:
  bool viewportEvent(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  struct Grip {
    enum class Kind { nothing, playhead, view, keyframe, span_start, span_end, in_mark, out_mark };
    Kind kind = Kind::nothing;
    int layer_id = 0;
    int frame = 0;
  };

  Grip grip_at(QPointF point) const;
  QString tooltip_at(QPointF point) const;
  void apply_drag(Project& project) const;
  void zoom_about(double factor, double x);
  void update_ranges();
  void keep_playhead_in_view();

  Session& session_;
  double zoom_ = 1;
  Grip grip_;
  QPointF press_position_;
  int press_scroll_ = 0;
  std::optional<int> dragged_to_;
};

}  // namespace revisage
