#include "ui/timeline/timeline_painter.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/common/theme.h"
#include "ui/common/time_text.h"

namespace revisage {
namespace {

constexpr int samples_per_column = 32;
constexpr QColor face_colour(0x7f, 0x93, 0xb8);

/// A round number of frames or seconds that is at least `frames` long.
double tick_step(double frames, double rate) {
  for (const double step : {1.0, 2.0, 5.0, 10.0}) {
    if (step >= frames && step < rate) return step;
  }
  for (const double seconds : {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800}) {
    if (seconds * rate >= frames) return seconds * rate;
  }
  return std::ceil(frames / (3600 * rate)) * 3600 * rate;
}

QColor colour_of(const Layer& layer) {
  return layer.visible ? theme::layer_colour(layer.id, layer.role == Layer::Role::protect)
                       : theme::quiet_text;
}

}  // namespace

void TimelinePainter::paint() const {
  painter.fillRect(QRectF({}, layout.size), theme::well);
  if (!session.document.is_open()) return;
  painter.setRenderHint(QPainter::Antialiasing);
  const QRectF below(0, TimelineLayout::layers_top, layout.size.width(), layout.size.height());
  painter.setClipRect(below);
  for (int index = 0; index < std::ssize(project.layers); ++index) {
    if (layout.layer(index).intersects(below)) paint_layer(project.layers[index], layout.layer(index));
  }
  if (project.layers.empty()) {
    painter.setPen(theme::quiet_text);
    painter.drawText(layout.layer(0), Qt::AlignCenter,
                     tr("Mark something on the picture, and its mask appears here."));
  }
  painter.setClipping(false);
  paint_ruler();
  paint_render_bar();
  paint_video();
  paint_in_out();
  paint_playhead();
  paint_headers();
}

void TimelinePainter::fill_where(QRectF track, QColor colour, const std::function<bool(int)>& holds) const {
  const auto column_holds = [&](int x) {
    const int first = layout.frame_at(x + 0.5);
    const int count = std::max(1, layout.frame_at(x + 1.5) - first);
    for (int offset = 0; offset < count; offset += 1 + count / samples_per_column) {
      if (holds(first + offset)) return true;
    }
    return false;
  };
  const int left = static_cast<int>(std::max(track.left(), layout.x_of(0)));
  const int right =
      static_cast<int>(std::min({track.right(), layout.size.width(), layout.x_of(layout.frame_count)}));
  for (int x = std::max(left, TimelineLayout::header_width); x < right; ++x) {
    const int start = x;
    while (x < right && column_holds(x)) ++x;
    if (x > start) painter.fillRect(QRectF(start, track.top(), x - start, track.height()), colour);
  }
}

void TimelinePainter::paint_ruler() const {
  const QRectF ruler = layout.ruler();
  painter.fillRect(ruler, theme::panel);
  const Video& video = *session.document.video();
  const double label_width = painter.fontMetrics().horizontalAdvance("00:00:00:00") + 24;
  const double step = tick_step(label_width / layout.frame_width, video.average_frame_rate());
  const FrameRange visible = layout.visible_frames();
  for (int tick = static_cast<int>(visible.first / step); tick * step <= visible.last; ++tick) {
    const int frame = static_cast<int>(std::ceil(tick * step - 1e-3));
    const double x = std::round(layout.x_of(frame));
    painter.fillRect(QRectF(x, ruler.top() + 6, 1, ruler.height() - 6), theme::line.lighter(130));
    painter.setPen(theme::quiet_text);
    if (x + label_width - 16 < ruler.right()) {
      painter.drawText(QRectF(x + 5, ruler.top(), label_width, ruler.height()), Qt::AlignVCenter,
                       timecode(video, frame));
    }
  }
}

void TimelinePainter::paint_render_bar() const {
  const PreviewCache& cache = session.preview.cache();
  const QRectF bar = layout.render_bar().adjusted(0, 0, 0, -6);
  fill_where(bar, theme::ready, [&](int frame) { return cache.is_ready(frame); });
  fill_where(bar, theme::problem,
             [&](int frame) { return cache.facts(frame).masked && !cache.is_ready(frame); });
  if (const int frame = session.preview.frame_in_progress(); frame >= 0) {
    painter.fillRect(layout.part_of(bar, {frame, frame}).adjusted(-1, 0, 2, 0), theme::text);
  }
  fill_where(bar.translated(0, 4), theme::warning, [&](int frame) { return cache.facts(frame).flagged(); });

  const QRectF faces = layout.faces().adjusted(0, 6, 0, -6);
  fill_where(faces, face_colour, [&](int frame) { return cache.facts(frame).faces > 0; });
  fill_where(faces, theme::warning, [&](int frame) { return cache.facts(frame).doubtful_track; });
}

void TimelinePainter::paint_video() const {
  const Video& video = *session.document.video();
  const QRectF track = layout.video();
  const double aspect = std::clamp(video.size().aspectRatio() * video.pixel_aspect(), 0.3, 3.0);
  const double width = std::round(track.height() * aspect);
  const double frames_per_slot = width / layout.frame_width;
  painter.save();
  painter.setClipRect(layout.part_of(track, project.all_frames()) & track);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  std::vector<int> wanted;
  const FrameRange visible = layout.visible_frames();
  for (int slot = static_cast<int>(visible.first / frames_per_slot);
       slot * frames_per_slot < visible.last + 1; ++slot) {
    const int middle = std::min(static_cast<int>((slot + 0.5) * frames_per_slot), project.frame_count - 1);
    // A keyframe costs one decode, so it is taken whenever the slot has one.
    const int keyframe = video.keyframe_before(middle);
    wanted.push_back(middle - keyframe < frames_per_slot / 2 ? keyframe : middle);
    painter.drawImage(
        QRectF(std::round(layout.x_of(slot * frames_per_slot)), track.top(), width, track.height()),
        session.thumbnails.near(wanted.back()));
  }
  const double ratio = painter.device()->devicePixelRatio();
  session.thumbnails.wish_for(wanted, {qRound(width * ratio), qRound(track.height() * ratio)});
  for (const int cut : session.preview.cuts()) {
    if (!visible.contains(cut)) continue;
    painter.fillRect(QRectF(std::round(layout.x_of(cut)) - 2, track.top(), 4, track.height()),
                     theme::backdrop);
    painter.fillRect(QRectF(std::round(layout.x_of(cut)) - 1, track.top(), 2, track.height()), theme::text);
  }
  painter.restore();
}

void TimelinePainter::paint_layer(const Layer& layer, QRectF track) const {
  if (layer.id == session.document.layer()->id) painter.fillRect(track, theme::faded(theme::selection, 70));
  const QColor colour = colour_of(layer);
  const QRectF span = layout.part_of(track.adjusted(0, 4, 0, -4), layer.span);
  painter.fillRect(span & track, theme::faded(colour, 30));
  fill_where(span, theme::faded(colour, 120),
             [&](int frame) { return !layer.keyframes.origin_of(frame).empty(); });
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  for (const double x : {span.left() - 7, span.right() + 2}) {
    painter.drawRoundedRect(QRectF(x, span.top(), 5, span.height()), 2, 2);
  }
  paint_keyframes(layer, track);
}

void TimelinePainter::paint_keyframes(const Layer& layer, QRectF track) const {
  const auto x_of = [this](const Keyframe& keyframe) { return layout.x_of(keyframe.frame + 0.5); };
  const std::span<const Keyframe> all = layer.keyframes.all();
  const double y = track.center().y();
  // Keyframes that would hide each other are left out.
  for (auto key = std::ranges::lower_bound(all, track.left(), {}, x_of);
       key != all.end() && x_of(*key) < track.right();
       key = std::ranges::lower_bound(key, all.end(), x_of(*key) + 4, {}, x_of)) {
    const double x = x_of(*key);
    const double radius = key->reach == Reach::one_frame ? 4 : 6;
    painter.setPen(key->shape.empty() ? theme::text : theme::backdrop);
    painter.setBrush(key->shape.empty()                       ? theme::well
                     : key->frame == session.playhead.frame() ? theme::accent
                                                              : theme::text);
    painter.drawPolygon(QPolygonF({{x - radius, y}, {x, y - radius}, {x + radius, y}, {x, y + radius}}));
    for (const int step : {1, -1}) {
      const auto& tracked = key->track(step);
      if (!tracked || tracked->end == Track::End::open || !key->reaches(step)) continue;
      const int missed = key->frame + step * (tracked->length() + 1);
      if (!layer.keyframes.origin_of(missed).empty()) continue;
      painter.fillRect(QRectF(layout.x_of(missed + 0.5) - 1, track.top() + 2, 3, track.height() - 4),
                       theme::warning);
    }
  }
}

void TimelinePainter::paint_in_out() const {
  if (!project.in_out) return;
  const QRectF range = layout.part_of(layout.ruler(), *project.in_out);
  painter.fillRect(range & layout.ruler(), theme::faded(theme::accent, 45));
  for (const double x : {range.left() - 3, range.right()}) {
    painter.fillRect(QRectF(x, range.top(), 3, range.height()), theme::accent);
  }
  const QRectF video = layout.video();
  const QColor shade = theme::faded(theme::well, 170);
  painter.fillRect(layout.part_of(video, {0, project.in_out->first - 1}) & video, shade);
  painter.fillRect(layout.part_of(video, {project.in_out->last + 1, project.frame_count - 1}) & video, shade);
}

void TimelinePainter::paint_playhead() const {
  const double x = std::round(layout.x_of(session.playhead.frame() + 0.5));
  painter.fillRect(QRectF(x, 0, 1, layout.size.height()), theme::text);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::text);
  painter.drawPolygon(QPolygonF({{x - 5, 0}, {x + 6, 0}, {x + 6, 4}, {x + 0.5, 10}, {x - 5, 4}}));
}

void TimelinePainter::paint_headers() const {
  const auto header_of = [](QRectF track) {
    return QRectF(0, track.top(), TimelineLayout::header_width, track.height());
  };
  const auto write = [&](QRectF track, const QString& text, QColor colour) {
    const QRectF box = header_of(track).adjusted(12, 0, -6, 0);
    painter.setPen(colour);
    painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(box.width())));
  };
  painter.fillRect(QRectF(0, 0, TimelineLayout::header_width, layout.size.height()), theme::panel);
  write(layout.video(), tr("Video"), theme::quiet_text);
  write(layout.faces(), tr("Faces"), theme::quiet_text);
  painter.setClipRect(
      QRectF(0, TimelineLayout::layers_top, TimelineLayout::header_width, layout.size.height()));
  for (int index = 0; index < std::ssize(project.layers); ++index) {
    const Layer& layer = project.layers[index];
    const QRectF header = header_of(layout.layer(index));
    if (layer.id == session.document.layer()->id) painter.fillRect(header, theme::selection);
    painter.fillRect(QRectF(0, header.top() + 1, 4, header.height() - 2), colour_of(layer));
    write(header, QString::fromStdString(layer.name), layer.visible ? theme::text : theme::quiet_text);
  }
}

}  // namespace revisage
