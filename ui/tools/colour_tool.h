#pragma once

#include "core/media/video_frame.h"
#include "ui/tools/tool.h"
#include "ui/workers/worker.h"

namespace revisage {

/// Masks the pixels of one colour inside a region: a drag sets the region, and a click picks the colour.
class ColourTool final : public Tool {
  Q_OBJECT

 public:
  explicit ColourTool(Session& session);

  /// Also redoes the last pick, if nothing has been edited since.
  void set_tolerance(int tolerance);

  void press(const Pointer& pointer) override;
  void drag(const Pointer& pointer) override;
  void release(const Pointer& pointer) override;
  void cancel() override;
  void paint(QPainter& painter, const QTransform& view_from_frame) const override;
  QString hint() const override;

 private:
  struct Pick {
    VideoFrame source;
    cv::Rect region;
    cv::Point point;
    Mask before;
    bool subtracts = false;
    int gesture = 0;
  };
  void apply_pick();

  int tolerance_ = 1;
  cv::Point2d start_;
  std::optional<cv::Rect2d> dragged_;
  cv::Rect region_;
  std::optional<Pick> pick_;
  bool applying_ = false;
  Worker worker_;
};

}  // namespace revisage
