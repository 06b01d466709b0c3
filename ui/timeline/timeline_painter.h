#pragma once

#include <QCoreApplication>
#include <functional>

#include "ui/session/session.h"
#include "ui/timeline/timeline_layout.h"

class QPainter;

namespace revisage {

/// Paints the timeline once. Its cost depends on the width of the view, not on the length of the clip.
struct TimelinePainter {
  Q_DECLARE_TR_FUNCTIONS(TimelinePainter)

 public:
  QPainter& painter;
  Session& session;
  const Project& project;  ///< With the drag under way applied.
  const TimelineLayout& layout;

  void paint() const;

 private:
  void paint_ruler() const;
  void paint_render_bar() const;
  void paint_video() const;
  void paint_layer(const Layer& layer, QRectF track) const;
  void paint_keyframes(const Layer& layer, QRectF track) const;
  void paint_in_out() const;
  void paint_playhead() const;
  void paint_headers() const;
  /// Fills the columns of `track` in which some frame has the property.
  void fill_where(QRectF track, QColor colour, const std::function<bool(int frame)>& holds) const;
};

}  // namespace revisage
