#pragma once

#include <QCoreApplication>

#include "ui/common/commands.h"

class QMenuBar;
class QToolBar;

namespace revisage {

class ProjectFiles;
class Session;
class Timeline;
class Toolbox;
class Viewer;

/// What commands act on and bars show. Each group of functions has a file of its own.
struct WindowParts {
  Q_DECLARE_TR_FUNCTIONS(WindowParts)

 public:
  QWidget* window;
  Commands& commands;
  Session& session;
  ProjectFiles& files;
  Toolbox& tools;
  Viewer& viewer;
  Timeline& timeline;

  // file_commands.cpp
  void add_project_commands() const;
  void add_mask_file_commands() const;
  void add_picture_commands() const;

  // view_commands.cpp
  void add_view_commands() const;
  void add_playback_commands() const;
  void add_navigation_commands() const;

  // edit_commands.cpp
  void add_history_commands() const;
  void add_tool_commands() const;
  void add_keyframe_commands() const;
  void add_layer_commands() const;
  void add_reference_commands() const;

  // fill_commands.cpp
  void add_search_commands() const;
  void add_matte_commands() const;
  void add_render_commands() const;
  void add_dictionary_command() const;

  // menus.cpp
  void fill_menus(QMenuBar& bar, const QList<QAction*>& dock_switches) const;

  // bars.cpp
  QToolBar* make_main_bar() const;
  QToolBar* make_tool_bar() const;
  QToolBar* make_view_bar() const;
  QToolBar* make_transport_bar() const;

  /// Calls `refresh` now, and whenever the document, the selection or the playhead changes.
  void keep_fresh(const std::function<void()>& refresh) const;
  /// Keeps commands enabled while a video is open and `condition`, if there is one, holds.
  void enable_when(std::initializer_list<const char*> ids, const std::function<bool()>& condition = {}) const;
  /// Whether the selected layer is one that removes.
  bool has_removal_layer() const;
};

}  // namespace revisage
