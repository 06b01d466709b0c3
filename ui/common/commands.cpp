#include "ui/common/commands.h"

#include <QPushButton>
#include <QToolBar>
#include <string_view>

#include "ui/common/theme.h"

namespace revisage {

QAction* Commands::make(const Command& command) {
  auto* action = new QAction(command.text, &window_);
  action->setObjectName(command.id);
  action->setShortcuts(command.keys);
  if (command.icon != nullptr) action->setIcon(theme::icon(command.icon));
  if (!command.keys.isEmpty()) {
    action->setToolTip(
        QString("%1 (%2)").arg(action->toolTip(), command.keys[0].toString(QKeySequence::NativeText)));
  }
  window_.addAction(action);
  return action;
}

QAction* Commands::add(const Command& command, const std::function<void()>& run) {
  QAction* action = make(command);
  QObject::connect(action, &QAction::triggered, &window_, run);
  return action;
}

QAction* Commands::add_switch(const Command& command, bool on, const std::function<void(bool)>& set) {
  QAction* action = make(command);
  action->setCheckable(true);
  action->setChecked(on);
  action->setIconVisibleInMenu(false);
  QObject::connect(action, &QAction::triggered, &window_, set);
  return action;
}

QAction* Commands::operator[](const char* id) const {
  auto* action = window_.findChild<QAction*>(id, Qt::FindDirectChildrenOnly);
  if (action == nullptr) qFatal("There is no command %s", id);
  return action;
}

QPushButton* Commands::button(const char* id) const {
  QAction* action = (*this)[id];
  auto* button = new QPushButton(action->text().remove('&'));
  button->setObjectName(id);
  button->setToolTip(action->toolTip());
  button->setEnabled(action->isEnabled());
  QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
  QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  return button;
}

QToolBar* Commands::bar(std::initializer_list<const char*> ids) const {
  auto* bar = new QToolBar;
  bar->setIconSize({20, 20});
  bar->setMovable(false);
  fill(*bar, ids);
  return bar;
}

void Commands::fill(QWidget& widget, std::initializer_list<const char*> ids) const {
  for (const char* id : ids) {
    const bool is_separator = std::string_view(id) == "|";
    QAction* action = is_separator ? new QAction(&widget) : (*this)[id];
    action->setSeparator(is_separator);
    widget.addAction(action);
  }
}

}  // namespace revisage
