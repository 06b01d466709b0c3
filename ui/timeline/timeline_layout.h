#pragma once

#include <QRectF>

#include "core/base/frame_range.h"

namespace revisage {

/// Where frames and tracks lie in the timeline.
struct TimelineLayout {
  static constexpr int header_width = 120;
  static constexpr int padding = 12;  ///< Before the first frame and after the last, for the handles there.
  static constexpr int ruler_height = 22;
  static constexpr int render_bar_height = 9;
  static constexpr int video_height = 40;
  static constexpr int faces_height = 18;
  static constexpr int layer_height = 26;
  static constexpr int layers_top = ruler_height + render_bar_height + video_height + faces_height;

  QSizeF size;
  int frame_count = 1;
  double frame_width = 1;
  QPointF scroll;

  double track_width() const { return size.width() - header_width - 2 * padding; }

  /// The left edge of a frame; add a half for its middle.
  double x_of(double frame) const { return header_width + padding + frame * frame_width - scroll.x(); }
  double position_at(double x) const { return (x - x_of(0)) / frame_width; }
  int frame_at(double x) const {
    return static_cast<int>(std::clamp<double>(position_at(x), 0, frame_count - 1));
  }
  FrameRange visible_frames() const { return {frame_at(header_width), frame_at(size.width())}; }

  QRectF ruler() const { return row(0, ruler_height); }
  QRectF render_bar() const { return row(ruler().bottom(), render_bar_height); }
  QRectF video() const { return row(render_bar().bottom(), video_height); }
  QRectF faces() const { return row(video().bottom(), faces_height); }
  QRectF layer(int index) const { return row(layers_top + index * layer_height - scroll.y(), layer_height); }
  /// Negative above the layers.
  int layer_at(double y) const {
    return y < layers_top ? -1 : static_cast<int>(y + scroll.y() - layers_top) / layer_height;
  }

  /// The part of `track` that shows `frames`.
  QRectF part_of(QRectF track, FrameRange frames) const {
    return {x_of(frames.first), track.top(), frames.size() * frame_width, track.height()};
  }

 private:
  QRectF row(double top, double height) const {
    return {header_width, top, size.width() - header_width, height};
  }
};

}  // namespace revisage
