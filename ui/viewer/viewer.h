#pragma once

#include <QWidget>

#include "ui/tools/toolbox.h"
#include "ui/viewer/viewer_painter.h"

class QSinglePointEvent;

namespace revisage {

/// Shows the frame at the playhead, and passes the pointer on to the tool in hand.
class Viewer : public QWidget {
  Q_OBJECT

 public:
  Viewer(Session& session, Toolbox& tools);

  ViewMode mode() const { return mode_; }
  void set_mode(ViewMode mode);
  /// Shows the original for as long as a key is held.
  void set_peeking(bool peeking);

  const ViewGeometry& view() const { return geometry_; }
  void fit();
  void zoom_to(double zoom);

  QString caveat() const { return painter().caveat(); }

 Q_SIGNALS:
  void view_changed();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class Drag { none, tool, pan, wipe };

  ViewerPainter painter() const;
  Pointer pointer_of(const QSinglePointEvent& event) const;
  double wipe_x() const { return wipe_ * width(); }
  bool is_on_wipe(QPointF point) const;

  void press(const QSinglePointEvent& event);
  void move(const QSinglePointEvent& event);
  void release(const QSinglePointEvent& event);
  void cancel_gesture();
  void on_opened();
  void update_tints();
  void update_view();
  void repaint_area(const QRectF& frame_area);

  Session& session_;
  Toolbox& tools_;
  ViewGeometry geometry_;
  std::vector<LayerTint> tints_;
  ViewMode mode_ = ViewMode::result;
  bool peeking_ = false;
  bool has_pointer_ = false;
  double wipe_ = 0.5;
  Drag drag_ = Drag::none;
  Qt::MouseButton drag_button_ = Qt::NoButton;
  int drag_pane_ = 0;
  QPointF last_position_;
};

}  // namespace revisage
