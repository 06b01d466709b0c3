#include <QActionGroup>
#include <array>

#include "ui/common/theme.h"
#include "ui/timeline/timeline.h"
#include "ui/viewer/viewer.h"
#include "ui/window/window_parts.h"

namespace revisage {
namespace {

/// A mark set beyond the other one sends that back to its end of the clip.
void set_mark(Session& session, bool is_in) {
  const int frame = session.playhead.frame();
  session.document.edit(
      is_in ? WindowParts::tr("Mark In") : WindowParts::tr("Mark Out"), [&](Project& project) {
        const FrameRange old = project.in_out.value_or(project.all_frames());
        project.in_out = is_in ? FrameRange{frame, old.last < frame ? project.frame_count - 1 : old.last}
                               : FrameRange{old.first > frame ? 0 : old.first, frame};
      });
}

}  // namespace

void WindowParts::add_view_commands() const {
  const std::array<Command, 6> modes{{{"view_original", tr("&Original"), {tr("1")}},
                                      {"view_mask", tr("&Mask"), {tr("2")}},
                                      {"view_result", tr("&Result"), {tr("3")}},
                                      {"view_wipe", tr("&Wipe"), {tr("W"), tr("4")}},
                                      {"view_side_by_side", tr("&Side by Side"), {tr("5")}},
                                      {"view_difference", tr("&Difference"), {tr("6")}}}};
  auto* group = new QActionGroup(window);
  for (int index = 0; index < std::ssize(modes); ++index) {
    const auto mode = static_cast<ViewMode>(index);
    group->addAction(commands.add_switch(modes[index], mode == viewer.mode(), [this, mode](bool) {
      viewer.set_mode(mode == ViewMode::wipe && viewer.mode() == mode ? ViewMode::result : mode);
    }));
    enable_when({modes[index].id});
  }
  QObject::connect(&viewer, &Viewer::view_changed, group,
                   [this, group] { group->actions()[static_cast<int>(viewer.mode())]->setChecked(true); });

  commands.add({"fit", tr("&Fit"), {tr("F")}, "fit"}, [this] { viewer.fit(); });
  commands.add({"actual_size", tr("&100%"), {tr("Ctrl+1")}, "actual-size"}, [this] { viewer.zoom_to(1); });
  commands.add({"zoom_in", tr("Zoom &In"), {QKeySequence::ZoomIn, tr("Ctrl+=")}},
               [this] { viewer.zoom_to(viewer.view().zoom() * 1.5); });
  commands.add({"zoom_out", tr("Zoom O&ut"), {QKeySequence::ZoomOut}},
               [this] { viewer.zoom_to(viewer.view().zoom() / 1.5); });
  commands.add({"timeline_in", tr("Zoom Timeline In"), {tr("+"), tr("=")}, "zoom-in"},
               [this] { timeline.zoom_by(2); });
  commands.add({"timeline_out", tr("Zoom Timeline Out"), {tr("-")}, "zoom-out"},
               [this] { timeline.zoom_by(0.5); });
  enable_when({"fit", "actual_size", "zoom_in", "zoom_out", "timeline_in", "timeline_out"});
}

void WindowParts::add_playback_commands() const {
  QAction* play = commands.add({"play", tr("&Play or Pause"), {tr("Space")}, "play"},
                               [this] { session.player.toggle(); });
  const auto show_state = [this, play] {
    play->setIcon(theme::icon(session.playhead.is_playing() ? "pause" : "play"));
  };
  QObject::connect(&session.playhead, &Playhead::speed_changed, play, show_state);
  QObject::connect(&session.document, &Document::opened, play, show_state);
  commands.add({"reverse", tr("Play in &Reverse, or Faster"), {tr("J")}},
               [this] { session.player.shuttle(-1); });
  commands.add({"stop", tr("&Stop"), {tr("K")}}, [this] { session.playhead.set_speed(0); });
  commands.add({"forward", tr("Play &Forward, or Faster"), {tr("L")}}, [this] { session.player.shuttle(1); });
  commands.add_switch({"loop", tr("&Loop In to Out"), {tr("Ctrl+L")}, "loop"}, false,
                      [this](bool on) { session.player.set_looping(on); });
  commands.add_switch({"sound", tr("Soun&d"), {tr("M")}, "sound"}, true,
                      [this](bool on) { session.player.set_sound(on); });
  commands.add({"mark_in", tr("Mark &In"), {tr("I")}, "in"}, [this] { set_mark(session, true); });
  commands.add({"mark_out", tr("Mark &Out"), {tr("O")}, "out"}, [this] { set_mark(session, false); });
  QAction* clear = commands.add({"clear_marks", tr("&Clear In and Out"), {tr("X")}}, [this] {
    session.document.edit(tr("Clear In and Out"), [](Project& project) { project.in_out.reset(); });
  });
  for (QAction* action : {play, clear, commands["mark_in"], commands["mark_out"]})
    action->setAutoRepeat(false);
  enable_when({"play", "reverse", "stop", "forward", "loop", "mark_in", "mark_out"});
  enable_when({"sound"}, [this] { return session.document.video()->has_audio(); });
  enable_when({"clear_marks"}, [this] { return session.document.project().in_out.has_value(); });
}

void WindowParts::add_navigation_commands() const {
  const auto add_jump = [this](const Command& command, const std::function<std::optional<int>(int)>& target) {
    commands.add(command, [this, target] {
      session.playhead.seek(target(session.playhead.frame()).value_or(session.playhead.frame()));
    });
    enable_when({command.id});
  };
  const auto second = [this] { return std::max(1, qRound(session.document.video()->average_frame_rate())); };
  const auto flag = [this](int frame, int step) {
    const std::optional<int> found = session.preview.cache().next_flagged(frame, step);
    if (!found) Q_EMIT session.noticed({tr("No rendered frame in that direction is flagged.")});
    return found;
  };
  add_jump({"previous_frame", tr("Previous Frame"), {tr("Left")}, "previous"},
           [](int frame) { return frame - 1; });
  add_jump({"next_frame", tr("Next Frame"), {tr("Right")}, "next"}, [](int frame) { return frame + 1; });
  add_jump({"previous_second", tr("One Second Back"), {tr("Shift+Left")}},
           [=](int frame) { return frame - second(); });
  add_jump({"next_second", tr("One Second On"), {tr("Shift+Right")}},
           [=](int frame) { return frame + second(); });
  add_jump({"first_frame", tr("First Frame"), {tr("Home")}, "first"}, [](int) { return 0; });
  add_jump({"last_frame", tr("Last Frame"), {tr("End")}, "last"},
           [this](int) { return session.document.project().frame_count - 1; });
  add_jump({"previous_keyframe", tr("Previous Keyframe"), {tr("Up")}, "keyframe-previous"},
           [this](int) { return session.editor.next_keyframe(-1); });
  add_jump({"next_keyframe", tr("Next Keyframe"), {tr("Down")}, "keyframe-next"},
           [this](int) { return session.editor.next_keyframe(1); });
  add_jump({"previous_flag", tr("Previous Flagged Frame"), {tr("Shift+N")}, "flag-previous"},
           [=](int frame) { return flag(frame, -1); });
  add_jump({"next_flag", tr("Next Flagged Frame"), {tr("N")}, "flag-next"},
           [=](int frame) { return flag(frame, 1); });
}

}  // namespace revisage
