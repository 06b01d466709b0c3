#include "ui/tools/toolbox.h"

#include <algorithm>

#include "ui/session/session.h"

namespace revisage {

Toolbox::Toolbox(Session& session)
    : brush(session, false),
      eraser(session, true),
      rectangle(session, OutlineTool::Kind::rectangle),
      ellipse(session, OutlineTool::Kind::ellipse),
      lasso(session, OutlineTool::Kind::lasso),
      colour(session),
      move(session),
      faces(session) {
  choose(rectangle);
  set_tolerance(20);
  connect(this, &Toolbox::tool_chosen, this,
          [this, &session] { session.inspector.set_wanted(this, current_ == &faces); });
  connect(&session.document, &Document::opened, this, [this, &session] {
    set_brush_size(std::max(8, session.document.project().frame_size.height / 20));
  });
}

void Toolbox::choose(Tool& tool) {
  if (current_ != nullptr) {
    current_->cancel();
    current_->hover({});
    current_->disconnect(this);
  }
  current_ = &tool;
  connect(current_, &Tool::changed, this, &Toolbox::needs_painting);
  Q_EMIT tool_chosen();
}

void Toolbox::set_brush_size(int pixels) {
  brush_size_ = std::clamp(pixels, 1, largest_brush);
  brush.set_diameter(brush_size_);
  eraser.set_diameter(brush_size_);
  Q_EMIT settings_changed();
}

void Toolbox::step_brush_size(int step) {
  set_brush_size(brush_size_ + step * std::max(1, brush_size_ / (step > 0 ? 5 : 6)));
}

void Toolbox::set_tolerance(int tolerance) {
  tolerance_ = tolerance;
  colour.set_tolerance(tolerance);
  Q_EMIT settings_changed();
}

}  // namespace revisage
