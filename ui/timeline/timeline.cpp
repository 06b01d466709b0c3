#include "ui/timeline/timeline.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/common/conversions.h"
#include "ui/timeline/timeline_painter.h"

namespace revisage {
namespace {

constexpr double widest_frame = 32;
constexpr double grab_distance = 6;
constexpr double drag_threshold = 4;

const Keyframe* keyframe_near(const Layer& layer, const TimelineLayout& layout, double x) {
  const auto distance = [&](const Keyframe& keyframe) {
    return std::abs(layout.x_of(keyframe.frame + 0.5) - x);
  };
  const std::span<const Keyframe> all = layer.keyframes.all();
  auto nearest = std::ranges::lower_bound(all, layout.frame_at(x), {}, &Keyframe::frame);
  if (nearest != all.begin() && (nearest == all.end() || distance(nearest[-1]) < distance(*nearest)))
    --nearest;
  return nearest != all.end() && distance(*nearest) <= grab_distance ? &*nearest : nullptr;
}

/// A keyframe that lands on another would destroy it, so it stays where it was.
void move_keyframe(Layer& layer, int from, int to) {
  const Keyframe* keyframe = layer.keyframes.find(from);
  if (keyframe == nullptr || layer.keyframes.find(to) != nullptr) return;
  Keyframe moved = keyframe->untracked();
  moved.frame = to;
  layer.keyframes = layer.keyframes.without(from).with(moved);
}

}  // namespace

Timeline::Timeline(Session& session) : session_(session) {
  setAccessibleName(tr("Timeline"));
  setFrameShape(NoFrame);
  setFocusPolicy(Qt::ClickFocus);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  viewport()->setMouseTracking(true);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&session.document, &Document::opened, this, [this] {
    zoom_ = 1;
    grip_ = {};
    dragged_to_.reset();
  });
  connect(&session.document, &Document::updated, this, &Timeline::update_ranges);
  connect(&session.playhead, &Playhead::moved, this, &Timeline::keep_playhead_in_view);
  connect(&session.preview, &PreviewWorker::results_changed, viewport(), qOverload<>(&QWidget::update));
  connect(&session.preview, &Activity::changed, viewport(), qOverload<>(&QWidget::update));
  connect(&session.thumbnails, &Thumbnails::arrived, viewport(), qOverload<>(&QWidget::update));
}

QSize Timeline::sizeHint() const {
  return minimumSizeHint() + QSize(0, TimelineLayout::layer_height);
}

QSize Timeline::minimumSizeHint() const {
  return {320, TimelineLayout::layers_top + TimelineLayout::layer_height + 12};
}

TimelineLayout Timeline::places() const {
  TimelineLayout layout{.size = viewport()->size(),
                        .frame_count = std::max(1, session_.document.project().frame_count),
                        .scroll = QPointF(horizontalScrollBar()->value(), verticalScrollBar()->value())};
  layout.frame_width = zoom_ * std::max(1.0, layout.track_width()) / layout.frame_count;
  return layout;
}

void Timeline::zoom_by(double factor) {
  zoom_about(factor, places().x_of(session_.playhead.frame() + 0.5));
}

void Timeline::zoom_about(double factor, double x) {
  const TimelineLayout before = places();
  zoom_ = std::max(1.0, zoom_ * std::min(factor, widest_frame / before.frame_width));
  update_ranges();
  const TimelineLayout after = places();
  horizontalScrollBar()->setValue(qRound(after.scroll.x() + after.x_of(before.position_at(x)) - x));
}

void Timeline::update_ranges() {
  const TimelineLayout layout = places();
  horizontalScrollBar()->setRange(0, qRound((zoom_ - 1) * layout.track_width()));
  horizontalScrollBar()->setPageStep(qRound(layout.track_width()));
  horizontalScrollBar()->setSingleStep(30);
  const int room = viewport()->height() - TimelineLayout::layers_top;
  const int layers = static_cast<int>(session_.document.project().layers.size());
  verticalScrollBar()->setRange(0, std::max(0, layers * TimelineLayout::layer_height - room));
  verticalScrollBar()->setPageStep(room);
  verticalScrollBar()->setSingleStep(TimelineLayout::layer_height / 3);
  viewport()->update();
}

void Timeline::keep_playhead_in_view() {
  const TimelineLayout layout = places();
  const double x = layout.x_of(session_.playhead.frame() + 0.5);
  if (x < TimelineLayout::header_width || x > layout.size.width()) {
    // While scrubbing past the edge the view follows smoothly; otherwise it turns the page.
    const double place = grip_.kind == Grip::Kind::playhead
                             ? std::clamp<double>(x, TimelineLayout::header_width, layout.size.width())
                             : TimelineLayout::header_width + layout.track_width() / 5;
    horizontalScrollBar()->setValue(qRound(layout.scroll.x() + x - place));
  }
  viewport()->update();
}

Timeline::Grip Timeline::grip_at(QPointF point) const {
  using enum Grip::Kind;
  const Project& project = session_.document.project();
  const TimelineLayout layout = places();
  const int row = layout.layer_at(point.y());
  const Layer* layer = row >= 0 && row < std::ssize(project.layers) ? &project.layers[row] : nullptr;
  const int id = layer != nullptr ? layer->id : 0;
  if (point.x() < TimelineLayout::header_width) return {nothing, id};

  // Handles lie just outside their range, clear of a keyframe on its first or last frame.
  const auto at_start = [&](FrameRange range) {
    return std::abs(layout.x_of(range.first) - 6 - point.x()) <= 4;
  };
  const auto at_end = [&](FrameRange range) {
    return std::abs(layout.x_of(range.last + 1) + 6 - point.x()) <= 4;
  };
  if (layer != nullptr) {
    if (at_start(layer->span)) return {span_start, id, layer->span.first};
    if (at_end(layer->span)) return {span_end, id, layer->span.last};
    if (const Keyframe* near = keyframe_near(*layer, layout, point.x())) return {keyframe, id, near->frame};
  } else if (project.in_out && layout.ruler().contains(point)) {
    const auto [first, last] = *project.in_out;
    if (std::abs(layout.x_of(first) - point.x()) <= grab_distance) return {in_mark, 0, first};
    if (std::abs(layout.x_of(last + 1) - point.x()) <= grab_distance) return {out_mark, 0, last};
  }
  return {playhead, id};
}

QString Timeline::tooltip_at(QPointF point) const {
  const Grip grip = grip_at(point);
  const Layer* layer = session_.document.project().find_layer(grip.layer_id);
  if (grip.kind == Grip::Kind::nothing)
    return layer != nullptr ? plain_tooltip(QString::fromStdString(layer->name)) : "";
  if (grip.kind == Grip::Kind::keyframe)
    return tr("Keyframe at frame %1. Drag it to move it.").arg(grip.frame);
  if (grip.kind != Grip::Kind::playhead || layer != nullptr) return {};
  const int frame = places().frame_at(point.x());
  const FrameFacts& facts = session_.preview.cache().facts(frame);
  QStringList lines{tr("Frame %1").arg(frame)};
  if (facts.masked)
    lines << (session_.preview.cache().is_ready(frame) ? tr("Preview ready") : tr("Preview not rendered"));
  if (facts.faces > 0) lines << tr("Faces tracked: %1").arg(facts.faces);
  if (facts.doubtful_track) lines << tr("Flagged: the face track is doubtful");
  if (facts.mostly_generated) lines << tr("Flagged: most of the fill is generated");
  return lines.join('\n');
}

void Timeline::apply_drag(Project& project) const {
  using enum Grip::Kind;
  Layer* layer = project.find_layer(grip_.layer_id);
  if (grip_.kind == keyframe && layer != nullptr) move_keyframe(*layer, grip_.frame, *dragged_to_);
  FrameRange* range = layer != nullptr                        ? &layer->span
                      : project.in_out && grip_.layer_id == 0 ? &*project.in_out
                                                              : nullptr;
  if (range == nullptr) return;
  if (grip_.kind == span_start || grip_.kind == in_mark) range->first = std::min(*dragged_to_, range->last);
  if (grip_.kind == span_end || grip_.kind == out_mark) range->last = std::max(*dragged_to_, range->first);
}

bool Timeline::viewportEvent(QEvent* event) {
  if (!session_.document.is_open() && event->isPointerEvent()) return true;
  if (event->type() != QEvent::ToolTip || !session_.document.is_open())
    return QAbstractScrollArea::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), tooltip_at(help->pos()), viewport());
  return true;
}

void Timeline::paintEvent(QPaintEvent* /*event*/) {
  Project project = session_.document.project();
  if (dragged_to_) apply_drag(project);
  QPainter painter(viewport());
  TimelinePainter{painter, session_, project, places()}.paint();
}

void Timeline::resizeEvent(QResizeEvent* /*event*/) {
  update_ranges();
}

void Timeline::wheelEvent(QWheelEvent* event) {
  const QPoint turn = event->angleDelta();
  if (event->position().x() < TimelineLayout::header_width) {
    verticalScrollBar()->setValue(verticalScrollBar()->value() - turn.y() / 4);
  } else if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(turn.x()) > std::abs(turn.y())) {
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - turn.x() - turn.y());
  } else {
    zoom_about(std::pow(1.4, turn.y() / 120.0), event->position().x());
  }
}

void Timeline::mousePressEvent(QMouseEvent* event) {
  press_position_ = event->position();
  press_scroll_ = horizontalScrollBar()->value();
  dragged_to_.reset();
  grip_ = event->button() == Qt::LeftButton     ? grip_at(event->position())
          : event->button() == Qt::MiddleButton ? Grip{Grip::Kind::view}
                                                : Grip();
  session_.document.select_layer(grip_.layer_id);
  if (grip_.kind == Grip::Kind::playhead) session_.playhead.seek(places().frame_at(event->position().x()));
  if (grip_.kind == Grip::Kind::keyframe) session_.playhead.seek(grip_.frame);
}

void Timeline::mouseMoveEvent(QMouseEvent* event) {
  const double pulled = event->position().x() - press_position_.x();
  if (grip_.kind == Grip::Kind::nothing) {
    const Grip::Kind kind = grip_at(event->position()).kind;
    const bool is_handle = kind != Grip::Kind::nothing && kind != Grip::Kind::playhead;
    viewport()->setCursor(is_handle ? Qt::SizeHorCursor : Qt::ArrowCursor);
  } else if (grip_.kind == Grip::Kind::view) {
    horizontalScrollBar()->setValue(press_scroll_ - qRound(pulled));
  } else if (grip_.kind == Grip::Kind::playhead) {
    session_.playhead.seek(places().frame_at(event->position().x()));
  } else if (dragged_to_ || std::abs(pulled) >= drag_threshold) {
    const TimelineLayout layout = places();
    dragged_to_ =
        layout.frame_at(layout.x_of(grip_.frame + 0.5) + pulled + layout.scroll.x() - press_scroll_);
    session_.playhead.seek(*dragged_to_);
    viewport()->update();
  }
}

void Timeline::mouseReleaseEvent(QMouseEvent* /*event*/) {
  if (dragged_to_ && *dragged_to_ != grip_.frame) {
    const QString name = grip_.kind == Grip::Kind::keyframe ? tr("Move Keyframe")
                         : grip_.layer_id != 0              ? tr("Trim Layer")
                                                            : tr("Move In/Out");
    session_.document.edit(name, [this](Project& project) { apply_drag(project); });
  }
  grip_ = {};
  dragged_to_.reset();
  viewport()->update();
}

}  // namespace revisage
