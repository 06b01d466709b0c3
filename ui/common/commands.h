#pragma once

#include <QAction>
#include <QKeySequence>
#include <QList>
#include <functional>
#include <initializer_list>

class QPushButton;
class QToolBar;
class QWidget;

namespace revisage {

struct Command {
  const char* id;
  QString text;
  QList<QKeySequence> keys;
  const char* icon = nullptr;
};

/// The window's actions by name, so that menus, bars and panels can share them.
class Commands {
 public:
  explicit Commands(QWidget& window) : window_(window) {}

  QAction* add(const Command& command, const std::function<void()>& run);
  QAction* add_switch(const Command& command, bool on, const std::function<void(bool)>& set);

  QAction* operator[](const char* id) const;

  /// Adds commands to a menu or a bar; "|" is a separator.
  void fill(QWidget& widget, std::initializer_list<const char*> ids) const;

  /// A push button that is enabled when the command is.
  QPushButton* button(const char* id) const;

  /// A row of icon buttons.
  QToolBar* bar(std::initializer_list<const char*> ids) const;

 private:
  QAction* make(const Command& command);

  QWidget& window_;
};

}  // namespace revisage
