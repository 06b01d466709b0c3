#include "ui/tools/outline_tool.h"

#include <QPainter>
#include <cmath>

#include "core/mask/shapes.h"
#include "ui/common/conversions.h"

namespace revisage {

void OutlineTool::press(const Pointer& pointer) {
  points_ = {pointer.position};
}

void OutlineTool::drag(const Pointer& pointer) {
  cv::Point2d position = pointer.position;
  if (kind_ != Kind::lasso) {
    points_.resize(1);
    if (pointer.modifiers.testFlag(Qt::ShiftModifier)) {
      const cv::Point2d span = position - points_.front();
      const double side = std::max(std::abs(span.x), std::abs(span.y));
      position = points_.front() + cv::Point2d(std::copysign(side, span.x), std::copysign(side, span.y));
    }
  }
  points_.push_back(position);
  Q_EMIT changed();
}

void OutlineTool::release(const Pointer& pointer) {
  drag(pointer);
  if (kind_ == Kind::rectangle) {
    combine(tr("Rectangle"), rectangle_shape(box(), frame_size()), pointer.subtracts());
  } else if (kind_ == Kind::ellipse) {
    combine(tr("Ellipse"), ellipse_shape(box(), frame_size()), pointer.subtracts());
  } else {
    combine(tr("Lasso"), polygon_shape(points_, frame_size()), pointer.subtracts());
  }
  points_.clear();
}

void OutlineTool::paint(QPainter& painter, const QTransform& view_from_frame) const {
  if (points_.empty()) return;
  QPolygonF corners;
  for (const cv::Point2d& point : points_) corners.append(view_from_frame.map(to_qt(point)));
  draw_guide(painter, [&] {
    if (kind_ == Kind::rectangle) {
      painter.drawRect(corners.boundingRect());
    } else if (kind_ == Kind::ellipse) {
      painter.drawEllipse(corners.boundingRect());
    } else {
      painter.drawPolygon(corners);
    }
  });
}

QString OutlineTool::hint() const {
  return kind_ == Kind::lasso ? tr("Draw around what should go. Ctrl takes away.")
                              : tr("Drag over what should go. Ctrl takes away, Shift makes the sides equal.");
}

}  // namespace revisage
