#include "ui/inspectors/picture_sheet.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>

#include "ui/common/theme.h"

namespace revisage {
namespace {

constexpr int gap = 8;
constexpr int most_columns = 4;

}  // namespace

PictureSheet::PictureSheet() {
  setMouseTracking(true);
}

void PictureSheet::set_tiles(std::vector<Tile> tiles) {
  tiles_ = std::move(tiles);
  is_blank_ = false;
  marker_.reset();
  updateGeometry();
  update();
}

void PictureSheet::blank() {
  is_blank_ = true;
  update();
}

void PictureSheet::set_marker(std::optional<QPointF> place) {
  marker_ = place;
  update();
}

std::vector<QRect> PictureSheet::places(int width, int narrowest_tile) const {
  const int columns = std::clamp((width + gap) / (narrowest_tile + gap), 1, most_columns);
  const int pitch = (width + gap) / columns;
  std::vector<QRect> boxes;
  int column = 0;
  int top = 0;
  int next_top = 0;
  for (const Tile& tile : tiles_) {
    const int span = tile.wide ? columns : 1;
    if (column + span > columns) {
      column = 0;
      top = next_top;
    }
    const int side = span * pitch - gap;
    boxes.emplace_back(QPoint(column * pitch, top),
                       tile.image.size().scaled(side, side, Qt::KeepAspectRatio));
    next_top = std::max(next_top, boxes.back().bottom() + caption_height());
    column += span;
  }
  return boxes;
}

int PictureSheet::heightForWidth(int width) const {
  int height = 0;
  for (const QRect& box : places(width)) height = std::max(height, box.bottom() + caption_height());
  return height;
}

QImage PictureSheet::to_picture() const {
  constexpr int side = 256;
  const std::vector<QRect> boxes = places(most_columns * (side + gap) - gap, side);
  QRect all;
  for (const QRect& box : boxes) all |= box.adjusted(0, 0, 2 * gap, gap + caption_height());
  QImage picture(all.size(), QImage::Format_RGB32);
  picture.fill(theme::panel);
  QPainter painter(&picture);
  painter.translate(gap, gap);
  paint(painter, boxes);
  painter.end();
  return picture;
}

void PictureSheet::paint(QPainter& painter, const std::vector<QRect>& boxes) const {
  painter.setPen(theme::quiet_text);
  const double ratio = painter.device()->devicePixelRatio();
  for (std::size_t index = 0; index < boxes.size(); ++index) {
    const Tile& tile = tiles_[index];
    const QRect box = boxes[index];
    painter.fillRect(box, theme::well);
    if (is_blank_) continue;
    painter.drawImage(box,
                      tile.image.scaled(box.size() * ratio, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    QRect caption(box.left(), box.bottom() + 3, box.width(), fontMetrics().height());
    if (tile.key.isValid()) {
      painter.fillRect(caption.left(), caption.center().y() - 4, 10, 10, tile.key);
      caption.setLeft(caption.left() + 15);
    }
    painter.drawText(caption, fontMetrics().elidedText(tile.caption, Qt::ElideRight, caption.width()));
  }
}

void PictureSheet::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const std::vector<QRect> boxes = places(width());
  paint(painter, boxes);
  if (!marker_ || is_blank_) return;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(Qt::white, 1.5));
  for (const QRect& box : boxes) {
    painter.drawEllipse(
        QPointF(box.left() + marker_->x() * box.width(), box.top() + marker_->y() * box.height()), 4, 4);
  }
}

std::pair<int, QPointF> PictureSheet::tile_at(QPointF point) const {
  const std::vector<QRect> boxes = places(width());
  for (int index = 0; index < std::ssize(boxes) && !is_blank_; ++index) {
    const QRect box = boxes[index];
    if (!box.contains(point.toPoint())) continue;
    return {index, {(point.x() - box.left()) / box.width(), (point.y() - box.top()) / box.height()}};
  }
  return {-1, {}};
}

void PictureSheet::mouseMoveEvent(QMouseEvent* event) {
  const auto [tile, place] = tile_at(event->position());
  Q_EMIT hovered(tile, place);
}

void PictureSheet::mousePressEvent(QMouseEvent* event) {
  const auto [tile, place] = tile_at(event->position());
  if (tile >= 0 && event->button() == Qt::LeftButton) Q_EMIT clicked(tile, place);
}

void PictureSheet::leaveEvent(QEvent* /*event*/) {
  Q_EMIT hovered(-1, {});
}

}  // namespace revisage
