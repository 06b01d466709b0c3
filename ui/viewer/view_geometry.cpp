#include "ui/viewer/view_geometry.h"

#include <algorithm>
#include <cmath>

namespace revisage {
namespace {

constexpr double margin = 8;  // Room to start a drag outside the picture.
constexpr double least_zoom = 0.02;
constexpr double most_zoom = 64;

}  // namespace

void ViewGeometry::set_frame(QSizeF size, double pixel_aspect) {
  frame_ = size;
  pixel_aspect_ = pixel_aspect;
  fit();
}

void ViewGeometry::set_view(QSizeF size, double device_ratio, int panes) {
  view_ = size;
  device_ratio_ = device_ratio;
  panes_ = panes;
}

QRectF ViewGeometry::pane(int index) const {
  const double width = std::floor(view_.width() / panes_);
  return {index * width, 0, width, view_.height()};
}

double ViewGeometry::zoom() const {
  const QSizeF room = pane(0).size() - QSizeF(2 * margin, 2 * margin);
  const double fitted =
      std::min(room.width() / (frame_.width() * pixel_aspect_), room.height() / frame_.height());
  return zoom_.value_or(std::max(fitted * device_ratio_, least_zoom));
}

QPointF ViewGeometry::centre() const {
  return zoom_ ? centre_ : QRectF({}, frame_).center();
}

QTransform ViewGeometry::view_from_frame(int pane_index) const {
  // The frame covers whole pixels of the screen, so that its picture is copied and not resampled.
  const auto whole = [this](double length) { return std::round(length * device_ratio_) / device_ratio_; };
  const double x =
      std::max(1.0, std::round(frame_.width() * pixel_aspect_ * zoom())) / frame_.width() / device_ratio_;
  const double y = std::max(1.0, std::round(frame_.height() * zoom())) / frame_.height() / device_ratio_;
  const QPointF middle = pane(pane_index).center();
  return {x, 0, 0, y, whole(middle.x() - centre().x() * x), whole(middle.y() - centre().y() * y)};
}

QSize ViewGeometry::picture_size() const {
  return (frame_rect(0).size() * device_ratio_).boundedTo(frame_).toSize();
}

void ViewGeometry::zoom_to(double zoom, QPointF anchor) {
  const QPointF held = view_from_frame(pane_at(anchor)).inverted().map(anchor);
  const QPointF to_centre = (centre() - held) * this->zoom();
  zoom_ = std::clamp(zoom, least_zoom, most_zoom);
  set_centre(held + to_centre / *zoom_);
}

void ViewGeometry::pan(QPointF shift) {
  const QTransform map = view_from_frame(0);
  const QPointF moved = centre() - QPointF(shift.x() / map.m11(), shift.y() / map.m22());
  zoom_ = zoom();
  set_centre(moved);
}

void ViewGeometry::set_centre(QPointF centre) {
  centre_ = {std::clamp(centre.x(), 0.0, frame_.width()), std::clamp(centre.y(), 0.0, frame_.height())};
}

}  // namespace revisage
