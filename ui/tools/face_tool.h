#pragma once

#include "core/face/face_correction.h"
#include "ui/tools/tool.h"

namespace revisage {

/// Corrects the face tracker: drags a landmark, boxes a face that was missed, and removes a false one.
class FaceTool final : public Tool {
  Q_OBJECT

 public:
  explicit FaceTool(Session& session);

  void press(const Pointer& pointer) override;
  void drag(const Pointer& pointer) override;
  void release(const Pointer& pointer) override;
  void cancel() override { correction_.reset(); }
  void paint(QPainter& painter, const QTransform& view_from_frame) const override;
  Qt::CursorShape cursor(const Pointer& pointer) const override;
  QString hint() const override;

 private:
  /// What a press there would begin.
  FaceCorrection correction_at(const Pointer& pointer) const;

  cv::Point2d start_;
  std::optional<FaceCorrection> correction_;
};

}  // namespace revisage
