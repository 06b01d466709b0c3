#include "ui/tools/colour_tool.h"

#include <QPainter>
#include <QScopedValueRollback>

#include "core/mask/mask_operations.h"
#include "core/mask/shapes.h"
#include "ui/common/conversions.h"
#include "ui/session/session.h"

namespace revisage {

ColourTool::ColourTool(Session& session) : Tool(session) {
  const auto forget_pick = [this] {
    if (applying_) return;
    worker_.cancel();
    pick_.reset();
  };
  connect(&session.document, &Document::updated, this, forget_pick);
  connect(&session.playhead, &Playhead::moved, this, forget_pick);
  connect(&session.document, &Document::opened, this, [this] { region_ = {}; });
}

void ColourTool::set_tolerance(int tolerance) {
  tolerance_ = tolerance;
  if (pick_) apply_pick();
}

void ColourTool::press(const Pointer& pointer) {
  start_ = pointer.position;
}

void ColourTool::drag(const Pointer& pointer) {
  if (!dragged_ && cv::norm(pointer.position - start_) < pointer.reach) return;
  dragged_ = cv::Rect2d(start_, pointer.position);
  Q_EMIT changed();
}

void ColourTool::release(const Pointer& pointer) {
  drag(pointer);
  const cv::Point point(cvFloor(start_.x), cvFloor(start_.y));
  const Picture& picture = session.pictures.picture();
  if (dragged_) {
    region_ = rectangle_shape(*dragged_, frame_size()).bounds;
    dragged_.reset();
  } else if (!region_.contains(point)) {
    Q_EMIT session.noticed({tr("Drag a region around the overlay first, then click its colour inside it.")});
  } else if (picture.frame == session.playhead.frame()) {
    pick_ = {picture.source,
             region_,
             point,
             session.editor.shape(),
             pointer.subtracts(),
             session.document.new_gesture()};
    apply_pick();
  }
}

void ColourTool::apply_pick() {
  worker_.start([this, pick = *pick_, tolerance = tolerance_](const Job& job) {
    const cv::Mat3f picture = pick.source.colour(pick.region);
    const Mask picked =
        colour_shape(picture, pick.region.tl(), picture(pick.point - pick.region.tl()), tolerance);
    job.deliver([this, gesture = pick.gesture,
                 shape = pick.subtracts ? subtracted(pick.before, picked) : united(pick.before, picked)] {
      const QScopedValueRollback own_edit(applying_, true);
      session.editor.set_shape(tr("Pick Colour"), shape, gesture);
    });
  });
}

void ColourTool::cancel() {
  dragged_.reset();
}

void ColourTool::paint(QPainter& painter, const QTransform& view_from_frame) const {
  const cv::Rect2d region = dragged_.value_or(region_);
  if (region.empty()) return;
  draw_guide(painter, [&] { painter.drawRect(view_from_frame.mapRect(to_qt(region))); }, Qt::DashLine);
}

QString ColourTool::hint() const {
  return tr("Drag a region, then click a colour inside it. Ctrl-click takes a colour away.");
}

}  // namespace revisage
