#include "ui/tools/brush_tool.h"

#include <QPainter>
#include <utility>

#include "core/mask/mask_operations.h"
#include "ui/common/conversions.h"
#include "ui/session/session.h"

namespace revisage {

void BrushTool::set_diameter(int pixels) {
  diameter_ = pixels;
  Q_EMIT changed();
}

void BrushTool::press(const Pointer& pointer) {
  subtracting_ = erases_ || pointer.subtracts();
  draft_mask = session.editor.shape();
  if (!pointer.modifiers.testFlag(Qt::ShiftModifier)) last_dab_.reset();
  drag(pointer);
  Q_EMIT changed();
}

void BrushTool::drag(const Pointer& pointer) {
  const Dab dab{pointer.position, diameter_ * pointer.pressure / 2};
  const Dab dabs[]{last_dab_.value_or(dab), dab};
  const Mask part = stroke_shape(dabs, frame_size());
  draft_mask = subtracting_ ? subtracted(*draft_mask, part) : united(*draft_mask, part);
  last_dab_ = dab;
  if (!part.empty()) Q_EMIT changed(to_qt(cv::Rect2d(part.bounds)));
  hover(pointer);
}

void BrushTool::release(const Pointer& /*pointer*/) {
  commit(subtracting_ ? tr("Erase") : tr("Paint"), *std::exchange(draft_mask, std::nullopt));
  Q_EMIT changed();
}

void BrushTool::hover(const std::optional<Pointer>& pointer) {
  if (pointer_) Q_EMIT changed(outline_at(*pointer_));
  pointer_.reset();
  if (!pointer) return;
  pointer_ = pointer->position;
  Q_EMIT changed(outline_at(*pointer_));
}

void BrushTool::cancel() {
  draft_mask.reset();
  last_dab_.reset();
}

void BrushTool::paint(QPainter& painter, const QTransform& view_from_frame) const {
  if (!pointer_) return;
  draw_guide(
      painter, [&] { painter.drawEllipse(view_from_frame.mapRect(outline_at(*pointer_))); },
      erases_ ? Qt::DashLine : Qt::SolidLine);
}

QString BrushTool::hint() const {
  return erases_ ? tr("Drag to take paint off the mask. [ and ] change the size.")
                 : tr("Paint over what should go. Ctrl erases, Shift-click draws a line, [ and ] change the "
                      "size.");
}

QRectF BrushTool::outline_at(cv::Point2d centre) const {
  return {centre.x - diameter_ / 2.0, centre.y - diameter_ / 2.0, 1.0 * diameter_, 1.0 * diameter_};
}

}  // namespace revisage
