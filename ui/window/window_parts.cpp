#include "ui/window/window_parts.h"

#include <QWidget>

#include "ui/session/session.h"

namespace revisage {

void WindowParts::keep_fresh(const std::function<void()>& refresh) const {
  QObject::connect(&session.editor, &MaskEditor::updated, window, refresh);
  refresh();
}

void WindowParts::enable_when(std::initializer_list<const char*> ids,
                              const std::function<bool()>& condition) const {
  QList<QAction*> actions;
  for (const char* id : ids) actions << commands[id];
  keep_fresh([this, actions, condition] {
    const bool enabled = session.document.is_open() && (!condition || condition());
    for (QAction* action : actions) action->setEnabled(enabled);
  });
}

bool WindowParts::has_removal_layer() const {
  return session.document.layer() != nullptr && session.document.layer()->role == Layer::Role::remove;
}

}  // namespace revisage
