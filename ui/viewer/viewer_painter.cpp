#include "ui/viewer/viewer_painter.h"

#include <QPainter>
#include <algorithm>

#include "ui/common/conversions.h"
#include "ui/common/theme.h"

namespace revisage {
namespace {

constexpr int tint_opacity = 115;
constexpr double blocky_from = 3;  // The zoom from which single pixels are shown as squares.

void paint_label(QPainter& painter, const QString& text, QRectF area, Qt::Alignment corner, QColor colour) {
  if (text.isEmpty()) return;
  const QRectF box = painter.boundingRect(area.adjusted(22, 17, -22, -17), static_cast<int>(corner), text);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::faded(theme::backdrop, 205));
  painter.drawRoundedRect(box.adjusted(-8, -3, 8, 3), 4, 4);
  painter.setPen(colour);
  painter.drawText(box, Qt::AlignCenter, text);
}

}  // namespace

int ViewerPainter::frame() const {
  return session.playhead.is_playing() ? session.pictures.picture().frame : session.playhead.frame();
}

QString ViewerPainter::caveat() const {
  const Picture& picture = session.pictures.picture();
  if (picture.frame < 0) return {};
  if (std::abs(picture.frame - frame()) > 2) return tr("Seeking…");
  if (picture.source.damaged()) return tr("This frame is damaged in the file");
  if (mode == ViewMode::original || mode == ViewMode::mask ||
      !session.preview.cache().facts(picture.frame).masked) {
    return {};
  }
  if (!picture.fill) return tr("Not rendered yet");
  return picture.fill->provisional || session.preview.snapshot()->lacks_tracks() ? tr("Provisional")
                                                                                 : QString();
}

void ViewerPainter::paint(QPainter& painter) const {
  if (session.pictures.picture().frame < 0) return;
  for (int pane = 0; pane < geometry.panes(); ++pane) {
    painter.save();
    painter.setClipRect(geometry.pane(pane).toRect());
    paint_pane(painter, pane);
    painter.restore();
  }
  painter.setRenderHint(QPainter::Antialiasing);
  if (mode == ViewMode::wipe) paint_wipe(painter);
  paint_labels(painter);
}

void ViewerPainter::paint_pane(QPainter& painter, int pane) const {
  const bool is_before = mode == ViewMode::original || mode == ViewMode::mask || pane + 1 < geometry.panes();
  if (is_before || mode == ViewMode::wipe) paint_image(painter, session.pictures.picture().original, pane);
  if (!is_before) {
    painter.save();
    if (mode == ViewMode::wipe) {
      painter.setClipRect(geometry.pane(pane).adjusted(wipe_x, 0, 0, 0).toRect(), Qt::IntersectClip);
    }
    paint_result(painter, pane);
    painter.restore();
  }
  if (mode == ViewMode::mask || tool.draft()) paint_tints(painter, pane);
  painter.setRenderHint(QPainter::Antialiasing);
  if (!tool.draft() && (mode == ViewMode::mask || (shows_outlines && mode != ViewMode::original))) {
    paint_outlines(painter, pane);
  }
  if (!session.playhead.is_playing()) tool.paint(painter, geometry.view_from_frame(pane));
}

void ViewerPainter::paint_image(QPainter& painter, const QImage& image, int pane) const {
  const QRectF target = geometry.frame_rect(pane);
  const bool is_resampled = (target.size() * painter.device()->devicePixelRatio()).toSize() != image.size();
  painter.setRenderHint(QPainter::SmoothPixmapTransform, is_resampled && geometry.zoom() < blocky_from);
  painter.drawImage(target, image);
}

void ViewerPainter::paint_result(QPainter& painter, int pane) const {
  const Picture& picture = session.pictures.picture();
  const QImage& image = mode == ViewMode::difference ? picture.difference : picture.result;
  if (!image.isNull()) {
    paint_image(painter, image, pane);
    return;
  }
  if (mode == ViewMode::difference) {
    painter.fillRect(geometry.frame_rect(pane), Qt::black);
  } else {
    paint_image(painter, picture.original, pane);
  }
  if (!tool.draft()) paint_tints(painter, pane);
}

void ViewerPainter::paint_tints(QPainter& painter, int pane) const {
  const Layer* selected = session.document.layer();
  for (const LayerTint& tint : tints) {
    if (!tool.draft() || tint.id != selected->id)
      paint_tint(painter, tint.shapes->at(frame()), tint.colour, pane);
  }
  if (!tool.draft()) return;
  const bool protects = selected != nullptr && selected->role == Layer::Role::protect;
  paint_tint(painter, *tool.draft(), theme::layer_colour(selected != nullptr ? selected->id : 1, protects),
             pane);
}

void ViewerPainter::paint_tint(QPainter& painter, const Mask& mask, QColor colour, int pane) const {
  if (mask.empty()) return;
  QImage image(mask.pixels.data, mask.pixels.cols, mask.pixels.rows, static_cast<qsizetype>(mask.pixels.step),
               QImage::Format_Indexed8);
  QList<QRgb> colours(256, 0);
  colours.back() = theme::faded(colour, tint_opacity).rgba();
  image.setColorTable(colours);
  painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
  painter.drawImage(geometry.view_from_frame(pane).mapRect(to_qt(cv::Rect2d(mask.bounds))), image);
}

void ViewerPainter::paint_outlines(QPainter& painter, int pane) const {
  const Picture& picture = session.pictures.picture();
  if (picture.frame != frame()) return;
  painter.save();
  painter.setTransform(geometry.view_from_frame(pane), true);
  painter.setBrush(Qt::NoBrush);
  for (const Outline& outline : picture.outlines) {
    const auto tint = std::ranges::find(tints, outline.layer_id, &LayerTint::id);
    if (tint == tints.end()) continue;
    painter.setPen(QPen(tint->colour, 0));
    for (const QPolygonF& loop : outline.loops) painter.drawPolygon(loop);
  }
  painter.restore();
}

void ViewerPainter::paint_wipe(QPainter& painter) const {
  const QRectF area = geometry.frame_rect(0) & geometry.pane(0);
  const double x = std::round(wipe_x) + 0.5;
  draw_guide(painter, [&] { painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom())); });
  painter.setBrush(theme::panel);
  painter.drawRoundedRect(QRectF(x - 4, area.center().y() - 14, 8, 28), 4, 4);
}

void ViewerPainter::paint_labels(QPainter& painter) const {
  const QRectF last = geometry.pane(geometry.panes() - 1);
  const auto picture_in = [&](int pane) {
    return geometry.frame_rect(pane).adjusted(-8, -8, 8, 8) & geometry.pane(pane);
  };
  if (mode == ViewMode::wipe || mode == ViewMode::side_by_side) {
    paint_label(painter, tr("Original"), picture_in(0), Qt::AlignLeft | Qt::AlignTop, theme::text);
    paint_label(painter, tr("Result"), picture_in(geometry.panes() - 1), Qt::AlignRight | Qt::AlignTop,
                theme::text);
  } else if (mode == ViewMode::difference) {
    paint_label(painter, tr("Difference, amplified 4 times"), last, Qt::AlignRight | Qt::AlignTop,
                theme::text);
  }
  paint_label(painter, caveat(), last, Qt::AlignHCenter | Qt::AlignTop, theme::warning);
}

}  // namespace revisage
