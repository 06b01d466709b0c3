#include <QFileInfo>
#include <QMenuBar>

#include "ui/common/conversions.h"
#include "ui/common/prompts.h"
#include "ui/dialogs/keys_dialog.h"
#include "ui/session/preferences.h"
#include "ui/window/project_files.h"
#include "ui/window/window_parts.h"

namespace revisage {
namespace {

void list_recent_files(QMenu& menu, ProjectFiles& files) {
  menu.clear();
  for (const QString& file : Preferences().recent_files()) {
    menu.addAction(QFileInfo(file).fileName().replace('&', "&&").replace('\t', ' '), &files,
                   [&files, file] { files.open(to_path(file)); })
        ->setToolTip(plain_tooltip(file));
  }
  if (menu.isEmpty()) menu.addAction(WindowParts::tr("No recent files"))->setEnabled(false);
}

}  // namespace

void WindowParts::fill_menus(QMenuBar& bar, const QList<QAction*>& dock_switches) const {
  commands.add({"keys", tr("&Keys"), {tr("F1")}}, [&bar] { show_keys(bar); });
  commands.add({"about", tr("&About Revisage")}, [this] {
    ask(window, tr("Revisage %1").arg(QCoreApplication::applicationVersion()),
        tr("Removes watermarks, captions and occluders from footage that you have the right to edit.\n\n"
           "The sample is by Wolfgang Langer, under the Pexels licence."),
        {{tr("Close")}});
  });

  QMenu* file = bar.addMenu(tr("&File"));
  commands.fill(*file, {"open"});
  QMenu* recent = file->addMenu(tr("Open Recen&t"));
  recent->setToolTipsVisible(true);
  QObject::connect(recent, &QMenu::aboutToShow, window,
                   [this, recent] { list_recent_files(*recent, files); });
  commands.fill(
      *file, {"open_sample", "|", "save", "save_as", "relink", "|", "import_mask_folder", "import_mask_file",
              "export_masks", "save_frame", "|", "export", "|", "close", "quit"});
  commands.fill(*bar.addMenu(tr("&Edit")), {"undo", "redo", "|", "keyframe", "clear_mask"});
  QMenu* view = bar.addMenu(tr("&View"));
  commands.fill(*view, {"view_original", "view_mask", "view_result", "view_wipe", "view_side_by_side",
                        "view_difference", "|", "fit", "actual_size", "zoom_in", "zoom_out", "timeline_in",
                        "timeline_out", "|"});
  view->addActions(dock_switches);
  commands.fill(*view, {"reset_layout"});
  commands.fill(*bar.addMenu(tr("&Playback")), {"play",
                                                "reverse",
                                                "stop",
                                                "forward",
                                                "loop",
                                                "sound",
                                                "|",
                                                "mark_in",
                                                "mark_out",
                                                "clear_marks",
                                                "|",
                                                "previous_frame",
                                                "next_frame",
                                                "previous_second",
                                                "next_second",
                                                "first_frame",
                                                "last_frame",
                                                "|",
                                                "previous_keyframe",
                                                "next_keyframe",
                                                "previous_flag",
                                                "next_flag"});
  commands.fill(*bar.addMenu(tr("&Tools")), {"rectangle", "ellipse", "lasso", "brush", "eraser", "colour",
                                             "move", "faces", "|", "smaller_brush", "larger_brush"});
  commands.fill(
      *bar.addMenu(tr("&Layer")),
      {"find_overlays", "find_elsewhere", "|", "add_layer", "add_protect_layer", "layer_up", "layer_down",
       "delete_layer", "|", "pin_frame", "exclude_frame", "import_plate", "|", "save_matte", "use_matte"});
  commands.fill(*bar.addMenu(tr("&Render")), {"draft", "standard", "best", "|", "render_again",
                                              "preview_memory", "|", "build_dictionary"});
  commands.fill(*bar.addMenu(tr("&Help")), {"keys", "about"});
}

}  // namespace revisage
