#include "ui/tools/face_tool.h"

#include <QPainter>
#include <span>
#include <utility>

#include "core/mask/shapes.h"
#include "ui/common/conversions.h"
#include "ui/common/theme.h"
#include "ui/session/session.h"
#include "ui/workers/findings.h"

namespace revisage {
namespace {

using Kind = FaceCorrection::Kind;

constexpr int smallest_face = 16;
constexpr float same_face_overlap = 0.3F;

std::span<const FaceInspection> faces_in(const Session& session) {
  const std::shared_ptr<const Findings>& findings = session.inspector.findings();
  return findings ? std::span(findings->inspection.faces) : std::span<const FaceInspection>();
}

/// The user's last word on a face or on a landmark is the one that counts.
bool overrides(const FaceCorrection& later, const FaceCorrection& earlier) {
  if (overlap(later.face, earlier.face) < same_face_overlap) return false;
  if (later.kind == Kind::move_landmark) {
    return earlier.kind == later.kind && earlier.frame == later.frame && earlier.landmark == later.landmark;
  }
  return earlier.frame == later.frame || (later.kind == Kind::add_face && earlier.kind == Kind::remove_face);
}

}  // namespace

FaceTool::FaceTool(Session& session) : Tool(session) {
  connect(&session.inspector, &InspectionWorker::changed, this, [this] { Q_EMIT changed(); });
}

FaceCorrection FaceTool::correction_at(const Pointer& pointer) const {
  FaceCorrection found{.kind = pointer.subtracts() ? Kind::remove_face : Kind::add_face,
                       .frame = session.playhead.frame()};
  double nearest = pointer.reach;
  for (const FaceInspection& face : faces_in(session)) {
    if (found.kind == Kind::remove_face) {
      if (face.box.contains(pointer.position)) found.face = face.box;
      continue;
    }
    for (int index = 0; index < std::ssize(face.fit.points); ++index) {
      const cv::Point2f place = flat(face.fit.points[index]);
      if (const double distance = cv::norm(cv::Point2d(place) + cv::Point2d(0.5, 0.5) - pointer.position);
          distance < nearest) {
        nearest = distance;
        found = {Kind::move_landmark, found.frame, face.box, index, place};
      }
    }
  }
  return found;
}

void FaceTool::press(const Pointer& pointer) {
  start_ = pointer.position;
  correction_ = correction_at(pointer);
}

void FaceTool::drag(const Pointer& pointer) {
  if (correction_->kind == Kind::add_face)
    correction_->face = rectangle_shape({start_, pointer.position}, frame_size()).bounds;
  correction_->position = cv::Point2d(std::clamp<double>(pointer.position.x, 0, frame_size().width) - 0.5,
                                      std::clamp<double>(pointer.position.y, 0, frame_size().height) - 0.5);
  Q_EMIT changed();
}

void FaceTool::release(const Pointer& pointer) {
  drag(pointer);
  const FaceCorrection made = *std::exchange(correction_, std::nullopt);
  if (made.face.empty() || (made.kind == Kind::move_landmark && pointer.position == start_) ||
      (made.kind == Kind::add_face && std::min(made.face.width, made.face.height) < smallest_face)) {
    return;
  }
  const QString name = made.kind == Kind::add_face      ? tr("Add Face")
                       : made.kind == Kind::remove_face ? tr("Remove Face")
                                                        : tr("Move Landmark");
  session.document.edit(name, [&](Project& project) {
    std::erase_if(project.face_corrections,
                  [&](const FaceCorrection& earlier) { return overrides(made, earlier); });
    project.face_corrections.push_back(made);
  });
}

void FaceTool::paint(QPainter& painter, const QTransform& view_from_frame) const {
  const auto in_view = [&](cv::Point2f place) {
    return view_from_frame.map(QPointF(place.x + 0.5, place.y + 0.5));
  };
  const auto draw_box = [&](cv::Rect2d box) {
    draw_guide(painter, [&] { painter.drawRect(view_from_frame.mapRect(to_qt(box))); }, Qt::DashLine);
  };
  const auto draw_placed = [&](const FaceCorrection& correction) {
    painter.setPen(Qt::black);
    painter.setBrush(theme::warning);
    painter.drawEllipse(in_view(correction.position), 4, 4);
  };
  for (const FaceInspection& face : faces_in(session)) {
    draw_box(face.box);
    QPolygonF points;
    for (const cv::Point3f& point : face.fit.points) points.append(in_view(flat(point)));
    painter.setPen(QPen(theme::accent, 2.5, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoints(points);
  }
  for (const FaceCorrection& correction : session.document.project().face_corrections) {
    if (correction.kind == Kind::move_landmark && correction.frame == session.playhead.frame())
      draw_placed(correction);
  }
  if (correction_ && correction_->kind == Kind::move_landmark) draw_placed(*correction_);
  if (correction_ && correction_->kind == Kind::add_face) draw_box(correction_->face);
}

Qt::CursorShape FaceTool::cursor(const Pointer& pointer) const {
  return correction_at(pointer).kind == Kind::move_landmark ? Qt::SizeAllCursor : Qt::CrossCursor;
}

QString FaceTool::hint() const {
  return tr("Drag a landmark into place, or a box around a missed face. Ctrl-click removes a false face.");
}

}  // namespace revisage
