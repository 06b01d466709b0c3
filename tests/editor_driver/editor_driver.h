#pragma once

#include <QApplication>
#include <QTest>
#include <source_location>

#include "tests/support/clips.h"
#include "ui/inspectors/inspector_pages.h"
#include "ui/timeline/timeline.h"
#include "ui/viewer/viewer.h"
#include "ui/window/main_window.h"

namespace revisage::testing {

Resources test_resources();

/// Keeps the event loop going. Fails the test if that takes far too long.
void wait_until(const std::function<bool()>& condition,
                std::source_location where = std::source_location::current());

/// A real window, worked with the events that a user's hands would cause. Positions are in the frame's
/// pixels.
class Editor {
 public:
  Editor();
  explicit Editor(const std::filesystem::path& file);

  void drop(const std::filesystem::path& file);
  /// Drops it, and waits for its first picture.
  void open(const std::filesystem::path& file);

  void press(const char* keys);
  /// Picks a command from the menu that has it.
  void command(const char* id);
  void choose(const char* combo_box, int index);
  void type(const char* field, const QString& text);
  void click(const char* button);
  /// These wait for the prompt. The first returns its text.
  QString answer(const QString& button);
  void choose_file(const std::filesystem::path& file);

  QPoint in_viewer(cv::Point2d position) const;
  void drag(const std::vector<cv::Point2d>& path, Qt::KeyboardModifiers modifiers = {});
  void draw_box(cv::Rect box);
  QPoint in_timeline(double frame, QRectF track) const;
  void drag_in_timeline(QPoint from, QPoint to);
  /// By a click on the ruler; waits for the picture.
  void go_to(int frame);

  void wait_for_picture();
  /// Until the real result of this frame is on screen.
  void wait_for_result();
  void wait_for_tracks();
  /// Brings it to the front, and waits for it to show this frame.
  void show_inspector(Inspector inspector);
  /// Fills in the export dialog and confirms it.
  void queue_export(ExportPreset preset, const std::filesystem::path& output);
  void export_to(ExportPreset preset, const std::filesystem::path& output);

  const Project& project() const { return session.document.project(); }
  const Layer& layer() const;
  Mask mask(int frame) const { return project().masks_of(layer())->at(frame); }
  int frame() const { return session.playhead.frame(); }
  cv::Vec3b on_screen(cv::Point pixel, int pane = 0) const;
  QString notice() const;

  /// Waits for a widget that is showing.
  template <class Widget>
  Widget& find(const char* name = nullptr) {
    Widget* found = nullptr;
    wait_until([&] {
      for (Widget* widget : window.findChildren<Widget*>(QAnyStringView(name))) {
        if (widget->isVisible()) found = widget;
      }
      return found != nullptr;
    });
    return *found;
  }

  MainWindow window;
  Session& session;
  Viewer& viewer;
  Timeline& timeline;

 private:
  void activate();
};

/// A clip of drifting colours with a magenta box on every frame.
inline const cv::Rect logo(30, 20, 24, 16);
std::filesystem::path write_logo_clip(const std::filesystem::path& path, int frames = 12);
bool is_magenta(const cv::Vec3b& colour);

/// A real face that slides by `face_step` on each frame. `cheek` is a part of it on the first.
inline const cv::Point face_step(3, 1);
inline const cv::Rect cheek(104, 92, 30, 26);
std::filesystem::path write_face_clip(const std::filesystem::path& path, int frames);

}  // namespace revisage::testing
