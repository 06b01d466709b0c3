#pragma once

#include <vector>

#include "ui/tools/tool.h"

namespace revisage {

/// The tools that fill an outline once it is let go: rectangle, ellipse and lasso.
class OutlineTool final : public Tool {
  Q_OBJECT

 public:
  enum class Kind { rectangle, ellipse, lasso };

  OutlineTool(Session& session, Kind kind) : Tool(session), kind_(kind) {}

  void press(const Pointer& pointer) override;
  void drag(const Pointer& pointer) override;
  void release(const Pointer& pointer) override;
  void cancel() override { points_.clear(); }
  void paint(QPainter& painter, const QTransform& view_from_frame) const override;
  QString hint() const override;

 private:
  cv::Rect2d box() const { return {points_.front(), points_.back()}; }

  Kind kind_;
  std::vector<cv::Point2d> points_;
};

}  // namespace revisage
