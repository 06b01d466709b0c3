#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <QToolBar>
#include <QToolButton>

#include "ui/common/theme.h"
#include "ui/common/time_text.h"
#include "ui/viewer/viewer.h"
#include "ui/window/window_parts.h"

namespace revisage {
namespace {

using Choices = QList<std::pair<QString, QString>>;

void add_stretch(QToolBar& bar) {
  auto* stretch = new QWidget;
  stretch->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar.addWidget(stretch);
}

void add_with_text(QToolBar& bar, QAction* action) {
  bar.addAction(action);
  auto* button = static_cast<QToolButton*>(bar.widgetForAction(action));
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button->setObjectName(action->objectName());
}

/// Each choice is a name and what it means.
QComboBox* make_choice(const char* id, const QString& name, const Choices& choices) {
  auto* box = new QComboBox;
  box->setObjectName(id);
  box->setAccessibleName(name);
  box->setFocusPolicy(Qt::NoFocus);
  for (const auto& [text, meaning] : choices) {
    box->addItem(text);
    box->setItemData(box->count() - 1, meaning, Qt::ToolTipRole);
  }
  QObject::connect(box, &QComboBox::currentIndexChanged, box,
                   [box] { box->setToolTip(box->currentData(Qt::ToolTipRole).toString()); });
  box->setToolTip(choices.front().second);
  return box;
}

void add_propagation(QToolBar& bar, const WindowParts& parts) {
  // In the order of Motion and of Reach.
  QComboBox* motion = make_choice(
      "motion", WindowParts::tr("Propagation"),
      {{WindowParts::tr("Hold"), WindowParts::tr("The mask stays put until the next keyframe")},
       {WindowParts::tr("Interpolate"), WindowParts::tr("The mask glides from one keyframe to the next")},
       {WindowParts::tr("Follow the object"),
        WindowParts::tr("The mask follows what is inside it, such as a hand")},
       {WindowParts::tr("Stick to the face"),
        WindowParts::tr("The mask moves and turns with the face under it")}});
  QComboBox* reach = make_choice(
      "reach", WindowParts::tr("Direction"),
      {{WindowParts::tr("Both ways"),
        WindowParts::tr(
            "What you mark here also applies before and after this frame, up to other keyframes")},
       {WindowParts::tr("Forward"), WindowParts::tr("What you mark here applies from this frame on")},
       {WindowParts::tr("Backward"), WindowParts::tr("What you mark here applies up to this frame")},
       {WindowParts::tr("This frame only"),
        WindowParts::tr("What you mark here leaves all other frames as they are")}});
  bar.addWidget(theme::label(WindowParts::tr("Propagation")));
  bar.addWidget(motion);
  bar.addWidget(reach);
  MaskEditor& editor = parts.session.editor;
  QObject::connect(motion, &QComboBox::activated, &editor,
                   [&editor](int index) { editor.set_motion(static_cast<Motion>(index)); });
  QObject::connect(reach, &QComboBox::activated, &editor,
                   [&editor](int index) { editor.set_reach(static_cast<Reach>(index)); });
  parts.keep_fresh([=, &editor] {
    motion->setCurrentIndex(static_cast<int>(editor.motion()));
    reach->setCurrentIndex(static_cast<int>(editor.reach()));
  });
}

/// A number that shows only while one of its `users` is in hand.
QSpinBox* add_tool_setting(QToolBar& bar, Toolbox& tools, const char* id, const QString& name,
                           const QList<const Tool*>& users) {
  auto* box = new QSpinBox;
  box->setObjectName(id);
  box->setAccessibleName(name);
  box->setKeyboardTracking(false);
  const QList<QAction*> parts{bar.addSeparator(), bar.addWidget(theme::label(name)), bar.addWidget(box)};
  const auto refresh = [=, &tools] {
    for (QAction* part : parts) part->setVisible(users.contains(&tools.current()));
  };
  QObject::connect(&tools, &Toolbox::tool_chosen, box, refresh);
  refresh();
  return box;
}

void add_tool_settings(QToolBar& bar, Toolbox& tools) {
  QSpinBox* size =
      add_tool_setting(bar, tools, "brush_size", WindowParts::tr("Size"), {&tools.brush, &tools.eraser});
  size->setRange(1, Toolbox::largest_brush);
  size->setSuffix(WindowParts::tr(" px"));
  QSpinBox* tolerance =
      add_tool_setting(bar, tools, "tolerance", WindowParts::tr("Tolerance"), {&tools.colour});
  tolerance->setRange(1, 100);
  tolerance->setValue(tools.tolerance());
  QObject::connect(size, &QSpinBox::valueChanged, &tools, &Toolbox::set_brush_size);
  QObject::connect(tolerance, &QSpinBox::valueChanged, &tools, &Toolbox::set_tolerance);
  QObject::connect(&tools, &Toolbox::settings_changed, size,
                   [size, &tools] { size->setValue(tools.brush_size()); });
}

void add_position(QToolBar& bar, const WindowParts& parts) {
  QLabel* time = theme::label({});
  time->setObjectName("timecode");
  QFont font = time->font();
  font.setFeature("tnum", 1);  // Digits of one width, so that it does not tremble.
  time->setFont(font);
  auto* frame = new QSpinBox;
  frame->setObjectName("frame");
  frame->setToolTip(WindowParts::tr("Frame number; type one to go there"));
  frame->setButtonSymbols(QSpinBox::NoButtons);
  frame->setAlignment(Qt::AlignCenter);
  frame->setKeyboardTracking(false);
  frame->setMinimumWidth(64);
  bar.addWidget(time);
  bar.addWidget(frame);
  Session& session = parts.session;
  QObject::connect(frame, &QSpinBox::valueChanged, &session.playhead, &Playhead::seek);
  parts.keep_fresh([=, &session] {
    if (!session.document.is_open()) return;
    const QSignalBlocker not_a_seek(frame);
    if (const int last = session.document.project().frame_count - 1; frame->maximum() != last)
      frame->setMaximum(last);
    if (frame->value() != session.playhead.frame()) frame->setValue(session.playhead.frame());
    time->setText(timecode(*session.document.video(), session.playhead.frame()));
  });
}

}  // namespace

QToolBar* WindowParts::make_main_bar() const {
  QToolBar* bar = commands.bar({"open", "save", "|", "undo", "redo", "|"});
  add_with_text(*bar, commands["find_overlays"]);
  bar->addSeparator();
  add_propagation(*bar, *this);
  add_tool_settings(*bar, tools);
  add_stretch(*bar);
  add_with_text(*bar, commands["export"]);
  return bar;
}

QToolBar* WindowParts::make_tool_bar() const {
  QToolBar* bar =
      commands.bar({"rectangle", "ellipse", "lasso", "|", "brush", "eraser", "colour", "|", "move", "faces"});
  bar->setOrientation(Qt::Vertical);
  bar->setIconSize({24, 24});
  return bar;
}

QToolBar* WindowParts::make_view_bar() const {
  QToolBar* bar = commands.bar(
      {"view_original", "view_mask", "view_result", "view_wipe", "view_side_by_side", "view_difference"});
  QLabel* zoom = theme::label({});
  QObject::connect(&viewer, &Viewer::view_changed, zoom,
                   [this, zoom] { zoom->setText(tr("%1%").arg(qRound(viewer.view().zoom() * 100))); });
  add_stretch(*bar);
  bar->addWidget(zoom);
  commands.fill(*bar, {"fit", "actual_size"});
  return bar;
}

QToolBar* WindowParts::make_transport_bar() const {
  QToolBar* bar = commands.bar({});
  add_position(*bar, *this);
  add_stretch(*bar);
  commands.fill(*bar, {"first_frame", "previous_frame", "play", "next_frame", "last_frame", "|", "mark_in",
                       "mark_out", "loop", "sound"});
  add_stretch(*bar);
  commands.fill(*bar, {"previous_keyframe", "keyframe", "next_keyframe", "|", "previous_flag", "next_flag",
                       "|", "timeline_out", "timeline_in"});
  return bar;
}

}  // namespace revisage
