#include "ui/viewer/viewer.h"

#include <QPainter>
#include <QTabletEvent>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/common/conversions.h"
#include "ui/common/theme.h"

namespace revisage {
namespace {

constexpr double grab_distance = 7;

}  // namespace

Viewer::Viewer(Session& session, Toolbox& tools) : session_(session), tools_(tools) {
  setAccessibleName(tr("Viewer"));
  setAttribute(Qt::WA_OpaquePaintEvent);
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setTabletTracking(true);
  setMinimumSize(240, 160);
  connect(&session.document, &Document::opened, this, &Viewer::on_opened);
  connect(&session.document, &Document::updated, this, &Viewer::update_tints);
  connect(&session.pictures, &PictureServer::picture_changed, this, qOverload<>(&QWidget::update));
  connect(&session.playhead, &Playhead::moved, this, &Viewer::cancel_gesture);
  connect(&session.playhead, &Playhead::speed_changed, this, &Viewer::cancel_gesture);
  // A gesture started from a mask that an undo has just replaced.
  connect(&session.document.history(), &QUndoStack::indexChanged, this, [this] {
    if (drag_ == Drag::tool) cancel_gesture();
  });
  connect(&tools, &Toolbox::tool_chosen, this, &Viewer::cancel_gesture);
  connect(&tools, &Toolbox::needs_painting, this, &Viewer::repaint_area);
}

void Viewer::set_mode(ViewMode mode) {
  mode_ = mode;
  update_view();
}

void Viewer::set_peeking(bool peeking) {
  peeking_ = peeking;
  update();
}

void Viewer::fit() {
  geometry_.fit();
  update_view();
}

void Viewer::zoom_to(double zoom) {
  geometry_.zoom_to(zoom, geometry_.pane(0).center());
  update_view();
}

bool Viewer::event(QEvent* event) {
  switch (event->type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
    case QEvent::TabletPress:
      press(*static_cast<QSinglePointEvent*>(event));
      break;
    case QEvent::MouseMove:
    case QEvent::TabletMove:
      move(*static_cast<QSinglePointEvent*>(event));
      break;
    case QEvent::MouseButtonRelease:
    case QEvent::TabletRelease:
      release(*static_cast<QSinglePointEvent*>(event));
      break;
    case QEvent::Leave:
      has_pointer_ = false;
      tools_.current().hover({});
      update();
      break;
    case QEvent::Resize:
    case QEvent::DevicePixelRatioChange:
      update_view();
      [[fallthrough]];
    default:
      return QWidget::event(event);
  }
  event->accept();
  return true;
}

ViewerPainter Viewer::painter() const {
  return {session_, tools_.current(), geometry_, tints_, peeking_ ? ViewMode::original : mode_,
          wipe_x(), has_pointer_};
}

void Viewer::paintEvent(QPaintEvent* /*event*/) {
  QPainter canvas(this);
  canvas.fillRect(rect(), theme::backdrop);
  painter().paint(canvas);
}

void Viewer::wheelEvent(QWheelEvent* event) {
  geometry_.zoom_to(geometry_.zoom() * std::pow(1.25, event->angleDelta().y() / 120.0), event->position());
  update_view();
}

void Viewer::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape) {
    cancel_gesture();
  } else {
    QWidget::keyPressEvent(event);
  }
}

Pointer Viewer::pointer_of(const QSinglePointEvent& event) const {
  const QTransform map =
      geometry_.view_from_frame(drag_ == Drag::tool ? drag_pane_ : geometry_.pane_at(event.position()));
  const auto* pen = dynamic_cast<const QTabletEvent*>(&event);
  return {.position = to_cv(map.inverted().map(event.position())),
          .reach = grab_distance / map.m22(),
          .pressure = pen != nullptr ? pen->pressure() : 1,
          .modifiers = event.modifiers(),
          .is_eraser_tip = event.pointerType() == QPointingDevice::PointerType::Eraser};
}

bool Viewer::is_on_wipe(QPointF point) const {
  return mode_ == ViewMode::wipe && std::abs(point.x() - wipe_x()) < grab_distance;
}

void Viewer::press(const QSinglePointEvent& event) {
  setFocus();
  if (drag_ != Drag::none || !session_.document.is_open()) return;
  drag_button_ = event.button();
  last_position_ = event.position();
  if (event.button() == Qt::MiddleButton) {
    drag_ = Drag::pan;
    setCursor(Qt::ClosedHandCursor);
  } else if (event.button() == Qt::LeftButton && is_on_wipe(event.position())) {
    drag_ = Drag::wipe;
  } else if (event.button() == Qt::LeftButton) {
    // The user aims at the frame that they see, which playback may have left behind.
    if (session_.playhead.is_playing()) session_.playhead.seek(session_.pictures.picture().frame);
    drag_ = Drag::tool;
    drag_pane_ = geometry_.pane_at(event.position());
    tools_.current().press(pointer_of(event));
  }
}

void Viewer::move(const QSinglePointEvent& event) {
  if (!session_.document.is_open()) return;
  if (!std::exchange(has_pointer_, true)) update();
  const QPointF shift = event.position() - std::exchange(last_position_, event.position());
  if (drag_ == Drag::pan) {
    geometry_.pan(shift);
    update_view();
  } else if (drag_ == Drag::wipe) {
    wipe_ = std::clamp(event.position().x() / width(), 0.01, 0.99);
    update();
  } else if (drag_ == Drag::tool) {
    tools_.current().drag(pointer_of(event));
  } else {
    tools_.current().hover(pointer_of(event));
    setCursor(is_on_wipe(event.position()) ? Qt::SplitHCursor : tools_.current().cursor(pointer_of(event)));
  }
}

void Viewer::release(const QSinglePointEvent& event) {
  if (event.button() != drag_button_) return;
  const Pointer pointer = pointer_of(event);
  if (std::exchange(drag_, Drag::none) == Drag::tool) tools_.current().release(pointer);
  move(event);
  update();
}

void Viewer::cancel_gesture() {
  if (drag_ == Drag::tool) drag_ = Drag::none;
  tools_.current().cancel();
  // During playback each new picture brings its own repaint.
  if (!session_.playhead.is_playing()) update();
}

void Viewer::on_opened() {
  cancel_gesture();
  tints_.clear();
  if (const auto& video = session_.document.video()) {
    geometry_.set_frame(QSizeF(video->size().width, video->size().height), video->pixel_aspect());
  }
  update_view();
}

void Viewer::update_tints() {
  const Project& project = session_.document.project();
  tints_.clear();
  for (const Layer& layer : project.layers) {
    if (!layer.visible) continue;
    tints_.push_back({layer.id, theme::layer_colour(layer.id, layer.role == Layer::Role::protect),
                      keyed_masks(layer.keyframes, layer.span, {}, project.frame_size)});
  }
  update();
}

void Viewer::update_view() {
  geometry_.set_view(size(), devicePixelRatio(), mode_ == ViewMode::side_by_side ? 2 : 1);
  const QSize picture = geometry_.picture_size();
  session_.pictures.set_view({picture.width(), picture.height()}, mode_ == ViewMode::difference);
  update();
  Q_EMIT view_changed();
}

void Viewer::repaint_area(const QRectF& frame_area) {
  for (int pane = 0; pane < geometry_.panes(); ++pane) {
    const QRectF area = frame_area.isNull() ? rect() : geometry_.view_from_frame(pane).mapRect(frame_area);
    update(area.toAlignedRect().adjusted(-3, -3, 3, 3));
  }
}

}  // namespace revisage
