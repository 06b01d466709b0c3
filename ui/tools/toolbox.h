#pragma once

#include "ui/tools/brush_tool.h"
#include "ui/tools/colour_tool.h"
#include "ui/tools/face_tool.h"
#include "ui/tools/move_tool.h"
#include "ui/tools/outline_tool.h"

namespace revisage {

/// The tools, their settings, and which one is in hand.
class Toolbox : public QObject {
  Q_OBJECT

 public:
  static constexpr int largest_brush = 1000;

  explicit Toolbox(Session& session);

  Tool& current() const { return *current_; }
  void choose(Tool& tool);

  int brush_size() const { return brush_size_; }
  void set_brush_size(int pixels);
  /// By about a fifth, up or down.
  void step_brush_size(int step);

  int tolerance() const { return tolerance_; }
  void set_tolerance(int tolerance);

  BrushTool brush;
  BrushTool eraser;
  OutlineTool rectangle;
  OutlineTool ellipse;
  OutlineTool lasso;
  ColourTool colour;
  MoveTool move;
  FaceTool faces;

 Q_SIGNALS:
  void tool_chosen();
  void settings_changed();
  /// Tool::changed() of the tool in hand.
  void needs_painting(const QRectF& area);

 private:
  Tool* current_ = nullptr;
  int brush_size_ = 0;
  int tolerance_ = 0;
};

}  // namespace revisage
