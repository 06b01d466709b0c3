#pragma once

#include "core/mask/shapes.h"
#include "ui/tools/tool.h"

namespace revisage {

/// The brush and the eraser.
class BrushTool final : public Tool {
  Q_OBJECT

 public:
  BrushTool(Session& session, bool erases) : Tool(session), erases_(erases) {}

  void set_diameter(int pixels);

  void press(const Pointer& pointer) override;
  void drag(const Pointer& pointer) override;
  void release(const Pointer& pointer) override;
  void hover(const std::optional<Pointer>& pointer) override;
  void cancel() override;
  void paint(QPainter& painter, const QTransform& view_from_frame) const override;
  QString hint() const override;

 private:
  QRectF outline_at(cv::Point2d centre) const;

  bool erases_;
  bool subtracting_ = false;
  int diameter_ = 1;
  std::optional<Dab> last_dab_;
  std::optional<cv::Point2d> pointer_;
};

}  // namespace revisage
