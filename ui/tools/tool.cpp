#include "ui/tools/tool.h"

#include <QPainter>

#include "core/mask/mask_operations.h"
#include "ui/session/session.h"

namespace revisage {

cv::Size Tool::frame_size() const {
  return session.document.project().frame_size;
}

void Tool::combine(const QString& name, const Mask& shape, bool subtract) const {
  const Mask before = session.editor.shape();
  commit(name, subtract ? subtracted(before, shape) : united(before, shape));
}

void Tool::commit(const QString& name, const Mask& mask) const {
  if (mask.fingerprint() != session.editor.shape().fingerprint()) session.editor.set_shape(name, mask);
}

void draw_guide(QPainter& painter, const std::function<void()>& draw, Qt::PenStyle style) {
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(QColor(0, 0, 0, 130), 3));
  draw();
  painter.setPen(QPen(Qt::white, 1, style));
  draw();
}

}  // namespace revisage
