#pragma once

#include <QImage>
#include <QWidget>
#include <optional>
#include <vector>

namespace revisage {

struct Tile {
  QString caption;
  QImage image;
  QColor key;         ///< If valid, shown beside the caption.
  bool wide = false;  ///< Takes a row to itself.
};

/// Captioned pictures, in as many columns as fit.
class PictureSheet : public QWidget {
  Q_OBJECT

 public:
  PictureSheet();

  const std::vector<Tile>& tiles() const { return tiles_; }
  void set_tiles(std::vector<Tile> tiles);
  /// Takes the pictures away and keeps their places, so that nothing jumps while new ones are made.
  void blank();
  /// Marks the same place, in 0..1, on every picture.
  void set_marker(std::optional<QPointF> place);

  QRect place_of(int tile) const { return places(width()).at(tile); }
  /// The sheet at about the pictures' own size.
  QImage to_picture() const;

  bool hasHeightForWidth() const override { return true; }
  int heightForWidth(int width) const override;

 Q_SIGNALS:
  /// `tile` is -1 off the pictures; `place` is in 0..1.
  void hovered(int tile, QPointF place);
  void clicked(int tile, QPointF place);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  std::vector<QRect> places(int width, int narrowest_tile = 130) const;
  int caption_height() const { return fontMetrics().height() + 10; }
  std::pair<int, QPointF> tile_at(QPointF point) const;
  void paint(QPainter& painter, const std::vector<QRect>& boxes) const;

  std::vector<Tile> tiles_;
  bool is_blank_ = false;
  std::optional<QPointF> marker_;
};

}  // namespace revisage
