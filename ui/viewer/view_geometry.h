#pragma once

#include <QRectF>
#include <QTransform>
#include <optional>

namespace revisage {

/// Where the frame lies in the viewer: zoom, pan, pixel aspect, and one pane or two.
class ViewGeometry {
 public:
  void set_frame(QSizeF size, double pixel_aspect);
  void set_view(QSizeF size, double device_ratio, int panes);

  int panes() const { return panes_; }
  QRectF pane(int index) const;
  int pane_at(QPointF point) const { return point.x() >= pane(0).right() ? panes_ - 1 : 0; }
  QTransform view_from_frame(int pane) const;
  QRectF frame_rect(int pane) const { return view_from_frame(pane).mapRect(QRectF({}, frame_)); }

  /// Pixels of the screen to a row of the frame.
  double zoom() const;
  /// The frame's size in pixels of the screen, but never more than its own.
  QSize picture_size() const;

  void fit() { zoom_.reset(); }
  /// What lies under `anchor` stays there.
  void zoom_to(double zoom, QPointF anchor);
  void pan(QPointF shift);

 private:
  QPointF centre() const;
  void set_centre(QPointF centre);

  QSizeF frame_{1, 1};
  double pixel_aspect_ = 1;
  QSizeF view_{1, 1};
  double device_ratio_ = 1;
  int panes_ = 1;
  std::optional<double> zoom_;  ///< Unset while the frame is kept fitted.
  QPointF centre_;
};

}  // namespace revisage
