#include "ui/tools/move_tool.h"

#include <QPainter>
#include <cmath>
#include <utility>

#include "core/mask/mask_operations.h"
#include "ui/common/conversions.h"
#include "ui/session/session.h"

namespace revisage {
namespace {

const cv::Point handles[]{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, -1}, {0, 1}, {-1, 0}, {1, 0}};

cv::Point2d place_of(cv::Point handle, cv::Rect2d box) {
  return {box.x + box.width * (handle.x + 1) / 2, box.y + box.height * (handle.y + 1) / 2};
}

cv::Point handle_at(const Pointer& pointer, cv::Rect2d box) {
  // A small box keeps its middle for moving.
  double nearest = std::min(pointer.reach, cv::norm(pointer.position - place_of({}, box)));
  cv::Point found;
  for (const cv::Point& handle : handles) {
    if (const double distance = cv::norm(pointer.position - place_of(handle, box)); distance < nearest) {
      nearest = distance;
      found = handle;
    }
  }
  return found;
}

/// The opposite handle stays where it is.
cv::Rect2d scaled(cv::Rect2d box, cv::Point handle, cv::Point2d pull, bool keep_proportions) {
  cv::Point2d scale(std::max(1.0, box.width + pull.x * handle.x) / box.width,
                    std::max(1.0, box.height + pull.y * handle.y) / box.height);
  if (keep_proportions) scale.x = scale.y = std::abs(scale.x - 1) > std::abs(scale.y - 1) ? scale.x : scale.y;
  const cv::Rect2d sized(0, 0, box.width * scale.x, box.height * scale.y);
  return sized + (place_of(-handle, box) - place_of(-handle, sized));
}

}  // namespace

void MoveTool::press(const Pointer& pointer) {
  original_ = session.editor.shape();
  draft_mask = original_;
  start_ = pointer.position;
  box_ = original_.bounds;
  handle_ = handle_at(pointer, box_);
  Q_EMIT changed();
}

void MoveTool::drag(const Pointer& pointer) {
  if (original_.empty()) return;
  const cv::Rect2d from = original_.bounds;
  const cv::Point2d pull = cv::Point(pointer.position - start_);  // Whole pixels keep a moved mask as it is.
  box_ = handle_ == cv::Point() ? from + pull
                                : scaled(from, handle_, pull, pointer.modifiers.testFlag(Qt::ShiftModifier));
  const double x = box_.width / from.width;
  const double y = box_.height / from.height;
  const cv::Matx23d new_from_old(x, 0, box_.x + (0.5 - from.x) * x - 0.5, 0, y,
                                 box_.y + (0.5 - from.y) * y - 0.5);
  draft_mask = transformed(original_, new_from_old, frame_size());
  Q_EMIT changed();
}

void MoveTool::release(const Pointer& pointer) {
  drag(pointer);
  commit(handle_ == cv::Point() ? tr("Move Mask") : tr("Scale Mask"),
         *std::exchange(draft_mask, std::nullopt));
}

void MoveTool::paint(QPainter& painter, const QTransform& view_from_frame) const {
  const cv::Rect2d box = draft_mask ? box_ : cv::Rect2d(session.editor.shape().bounds);
  if (box.empty()) return;
  draw_guide(painter, [&] { painter.drawRect(view_from_frame.mapRect(to_qt(box))); });
  painter.setPen(Qt::black);
  painter.setBrush(Qt::white);
  for (const cv::Point& handle : handles) {
    painter.drawRect(QRectF(-3.5, -3.5, 7, 7).translated(view_from_frame.map(to_qt(place_of(handle, box)))));
  }
}

Qt::CursorShape MoveTool::cursor(const Pointer& pointer) const {
  const cv::Point handle = draft_mask ? handle_ : handle_at(pointer, session.editor.shape().bounds);
  if (handle.x == 0) return handle.y == 0 ? Qt::SizeAllCursor : Qt::SizeVerCursor;
  if (handle.y == 0) return Qt::SizeHorCursor;
  return handle.x == handle.y ? Qt::SizeFDiagCursor : Qt::SizeBDiagCursor;
}

QString MoveTool::hint() const {
  return tr("Drag to move the mask, or a handle to scale it. Shift keeps its proportions.");
}

}  // namespace revisage
