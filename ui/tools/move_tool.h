#pragma once

#include "ui/tools/tool.h"

namespace revisage {

/// Moves the mask by its inside, and scales it by the handles on its box.
class MoveTool final : public Tool {
  Q_OBJECT

 public:
  using Tool::Tool;

  void press(const Pointer& pointer) override;
  void drag(const Pointer& pointer) override;
  void release(const Pointer& pointer) override;
  void cancel() override { draft_mask.reset(); }
  void paint(QPainter& painter, const QTransform& view_from_frame) const override;
  Qt::CursorShape cursor(const Pointer& pointer) const override;
  QString hint() const override;

 private:
  Mask original_;
  cv::Point2d start_;
  cv::Point handle_;  ///< -1, 0 or 1 along each axis; (0, 0) is the whole box.
  cv::Rect2d box_;
};

}  // namespace revisage
