#pragma once

#include <QMainWindow>

#include "ui/session/session.h"
#include "ui/tools/toolbox.h"
#include "ui/window/project_files.h"
#include "ui/window/window_parts.h"

class QLabel;
class QStackedWidget;

namespace revisage {

/// Lays the editor out and wires it up. What it does is in the commands and the session.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(Resources resources);
  ~MainWindow() override;

  Session& session() { return session_; }
  ProjectFiles& files() { return files_; }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void add_commands();
  void make_pages();
  void make_docks();
  QDockWidget* add_side_dock(const char* id, const QString& title, QWidget* content);
  void make_status_bar();
  void restore_layout();
  void show_workspace(bool shown);
  void on_updated();
  void close_for_good();

  Session session_;
  Toolbox tools_{session_};
  ProjectFiles files_{session_, *this};
  Commands commands_{*this};
  WindowParts parts_;
  QStackedWidget* pages_ = nullptr;
  QLabel* glimpse_ = nullptr;
  QList<QDockWidget*> docks_;
  QToolBar* main_bar_ = nullptr;
  QByteArray default_layout_;
  QByteArray layout_;  ///< Of the docks, while the start page hides them.
  bool shows_workspace_ = true;
  bool may_close_ = false;
};

}  // namespace revisage
