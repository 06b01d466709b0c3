#pragma once

#include <QColor>
#include <QCoreApplication>
#include <vector>

#include "ui/session/session.h"
#include "ui/tools/tool.h"
#include "ui/viewer/view_geometry.h"

namespace revisage {

enum class ViewMode { original, mask, result, wipe, side_by_side, difference };

/// A visible layer's shapes as they were painted.
struct LayerTint {
  int id = 0;
  QColor colour;
  SharedMasks shapes;
};

/// Paints the viewer once.
struct ViewerPainter {
  Q_DECLARE_TR_FUNCTIONS(ViewerPainter)

 public:
  const Session& session;
  const Tool& tool;
  const ViewGeometry& geometry;
  const std::vector<LayerTint>& tints;
  ViewMode mode;
  double wipe_x;
  bool shows_outlines;

  void paint(QPainter& painter) const;
  /// What the picture is, if it is not what the mode promises.
  QString caveat() const;

 private:
  int frame() const;
  void paint_image(QPainter& painter, const QImage& image, int pane) const;
  void paint_result(QPainter& painter, int pane) const;
  void paint_tints(QPainter& painter, int pane) const;
  void paint_tint(QPainter& painter, const Mask& mask, QColor colour, int pane) const;
  void paint_outlines(QPainter& painter, int pane) const;
  void paint_pane(QPainter& painter, int pane) const;
  void paint_wipe(QPainter& painter) const;
  void paint_labels(QPainter& painter) const;
};

}  // namespace revisage
