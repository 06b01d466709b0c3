#include <QActionGroup>
#include <QWidget>
#include <algorithm>

#include "ui/session/session.h"
#include "ui/tools/toolbox.h"
#include "ui/window/window_parts.h"

namespace revisage {
namespace {

int row_of_selection(const Document& document) {
  return static_cast<int>(document.layer() - document.project().layers.data());
}

void shift_layer(Document& document, int step) {
  const int row = row_of_selection(document);
  document.edit(WindowParts::tr("Reorder Layers"),
                [&](Project& project) { std::swap(project.layers[row], project.layers[row + step]); });
}

using References = std::vector<int> RemovalLayer::*;

/// A frame cannot be both pinned and excluded.
void set_reference(Session& session, const QString& name, References list, bool on) {
  const int frame = session.playhead.frame();
  session.document.edit_layer(name, session.document.layer()->id, [&](Layer& layer) {
    std::erase(layer.fill.pinned_references, frame);
    std::erase(layer.fill.excluded_references, frame);
    if (on) (layer.fill.*list).insert(std::ranges::lower_bound(layer.fill.*list, frame), frame);
  });
}

}  // namespace

void WindowParts::add_history_commands() const {
  QUndoStack& history = session.document.history();
  QAction* undo = commands.add({"undo", tr("&Undo"), {tr("Ctrl+Z")}, "undo"}, [&history] { history.undo(); });
  QAction* redo = commands.add({"redo", tr("&Redo"), {tr("Ctrl+Shift+Z"), tr("Ctrl+Y")}, "redo"},
                               [&history] { history.redo(); });
  const auto refresh = [=, &history] {
    undo->setEnabled(history.canUndo());
    redo->setEnabled(history.canRedo());
    undo->setText(tr("&Undo %1").arg(history.undoText()).trimmed());
    redo->setText(tr("&Redo %1").arg(history.redoText()).trimmed());
  };
  undo->setIconText(tr("Undo"));
  redo->setIconText(tr("Redo"));
  QObject::connect(&history, &QUndoStack::indexChanged, window, refresh);
  refresh();
}

void WindowParts::add_tool_commands() const {
  auto* group = new QActionGroup(window);
  const auto add_tool = [&](const Command& command, Tool& tool) {
    group->addAction(
        commands.add_switch(command, &tool == &tools.current(), [this, &tool](bool) { tools.choose(tool); }));
    enable_when({command.id});
  };
  add_tool({"rectangle", tr("&Rectangle"), {tr("R")}, "rectangle"}, tools.rectangle);
  add_tool({"ellipse", tr("Ellipse (&Circle)"), {tr("C")}, "ellipse"}, tools.ellipse);
  add_tool({"lasso", tr("L&asso"), {tr("A")}, "lasso"}, tools.lasso);
  add_tool({"brush", tr("&Brush"), {tr("B")}, "brush"}, tools.brush);
  add_tool({"eraser", tr("&Eraser"), {tr("E")}, "eraser"}, tools.eraser);
  add_tool({"colour", tr("&Pick Colour"), {tr("P")}, "colour"}, tools.colour);
  add_tool({"move", tr("Mo&ve and Scale"), {tr("V")}, "move"}, tools.move);
  add_tool({"faces", tr("Correct &Faces"), {tr("G")}, "face"}, tools.faces);
  commands.add({"smaller_brush", tr("Smaller Brush"), {tr("[")}}, [this] { tools.step_brush_size(-1); });
  commands.add({"larger_brush", tr("Larger Brush"), {tr("]")}}, [this] { tools.step_brush_size(1); });
  enable_when({"smaller_brush", "larger_brush"});
}

void WindowParts::add_keyframe_commands() const {
  QAction* keyframe =
      commands.add_switch({"keyframe", tr("Add or Delete &Keyframe"), {tr("Ctrl+K")}, "keyframe"}, false,
                          [this](bool) { session.editor.toggle_keyframe(); });
  commands.add({"clear_mask", tr("C&lear the Mask from Here"), {tr("Del")}},
               [this] { session.editor.set_shape(tr("Clear Mask"), {}); });
  keep_fresh([this, keyframe] { keyframe->setChecked(session.editor.keyframe() != nullptr); });
  enable_when({"keyframe"}, [this] { return session.document.layer() != nullptr; });
  enable_when({"clear_mask"}, [this] { return session.editor.has_shape(); });
}

void WindowParts::add_layer_commands() const {
  Document& document = session.document;
  commands.add({"add_layer", tr("&New Mask Layer"), {tr("Ctrl+N")}, "add"},
               [this] { session.editor.add_layer(Layer::Role::remove); });
  commands
      .add({"add_protect_layer", tr("New &Protect Layer"), {}, "protect"},
           [this] { session.editor.add_layer(Layer::Role::protect); })
      ->setToolTip(tr("New Protect Layer: what it covers is neither changed nor borrowed from"));
  commands.add({"delete_layer", tr("&Delete Layer"), {}, "delete"}, [&document] {
    const int row = row_of_selection(document);
    document.edit(tr("Delete Layer"),
                  [row](Project& project) { project.layers.erase(project.layers.begin() + row); });
  });
  commands.add({"layer_up", tr("Move Layer &Up"), {}, "up"}, [&document] { shift_layer(document, -1); });
  commands.add({"layer_down", tr("Move Layer Do&wn"), {}, "down"}, [&document] { shift_layer(document, 1); });
  enable_when({"add_layer", "add_protect_layer"});
  enable_when({"delete_layer"}, [&document] { return document.layer() != nullptr; });
  enable_when({"layer_up"},
              [&document] { return document.layer() != nullptr && row_of_selection(document) > 0; });
  enable_when({"layer_down"}, [&document] {
    return document.layer() != nullptr && document.layer() != &document.project().layers.back();
  });
}

void WindowParts::add_reference_commands() const {
  const auto add_reference = [this](const Command& command, References list) {
    QAction* action = commands.add_switch(command, false, [this, list, id = command.id](bool on) {
      set_reference(session, commands[id]->iconText(), list, on);
    });
    keep_fresh([this, action, list] {
      action->setChecked(has_removal_layer() && std::ranges::count(session.document.layer()->fill.*list,
                                                                   session.playhead.frame()) > 0);
    });
    enable_when({command.id}, [this] { return has_removal_layer(); });
  };
  add_reference({"pin_frame", tr("P&in This Frame as a Reference"), {}, "pin"},
                &RemovalLayer::pinned_references);
  add_reference({"exclude_frame", tr("E&xclude This Frame as a Reference"), {}, "exclude"},
                &RemovalLayer::excluded_references);
}

}  // namespace revisage
