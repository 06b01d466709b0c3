#include <QTreeWidget>
#include <QWheelEvent>

#include "tests/editor_driver/editor_driver.h"
#include "tests/support/test_registry.h"

namespace revisage::testing {
namespace {

void turn_wheel(QWidget* widget, QPointF at, int notches) {
  QWheelEvent event(at, at, {}, {0, 120 * notches}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(widget, &event);
}

}  // namespace

class ViewingTest : public QObject {
  Q_OBJECT

  Folder folder_;
  std::filesystem::path clip_ = write_logo_clip(folder_ / "clip.mkv", 30);

 private Q_SLOTS:
  void each_mode_shows_what_it_names() {
    Editor editor(clip_);
    editor.draw_box(logo + cv::Size(6, 0));
    editor.click("exact");
    editor.wait_for_result();
    const cv::Point left(34, 28);
    const cv::Point right(52, 28);
    QVERIFY(!is_magenta(editor.on_screen(left)) && editor.viewer.caveat().isEmpty());
    editor.viewer.setFocus();
    QTest::keyPress(editor.window.windowHandle(), Qt::Key_Tab);
    QVERIFY(is_magenta(editor.on_screen(left)));
    QTest::keyRelease(editor.window.windowHandle(), Qt::Key_Tab);
    QVERIFY(!is_magenta(editor.on_screen(left)));

    editor.press("1");
    const cv::Vec3b plain = editor.on_screen({57, 28});
    QVERIFY(plain == drifting_waves({96, 64}, 0)(28, 57));
    editor.press("2");
    QVERIFY(editor.on_screen({57, 28}) != plain);
    editor.press("W");
    QVERIFY(is_magenta(editor.on_screen(left)) && !is_magenta(editor.on_screen(right)));
    editor.drag({{48, 5}, {70, 5}});
    QVERIFY(is_magenta(editor.on_screen(right)));
    editor.press("W");
    QCOMPARE(editor.viewer.mode(), ViewMode::result);
    editor.press("5");
    QVERIFY(is_magenta(editor.on_screen(left, 0)) && !is_magenta(editor.on_screen(left, 1)));
    editor.press("6");
    wait_until([&] { return editor.on_screen(left) != cv::Vec3b(); });
    QVERIFY(editor.on_screen({85, 55}) == cv::Vec3b());
  }

  void zoom_keeps_its_anchor_and_tools_follow_it() {
    Editor editor(clip_);
    const double fitted = editor.viewer.view().zoom();
    const QPoint anchor = editor.in_viewer({30, 20});
    turn_wheel(&editor.viewer, anchor, 2);
    QVERIFY(editor.viewer.view().zoom() > 1.5 * fitted);
    QVERIFY((editor.in_viewer({30, 20}) - anchor).manhattanLength() <= 2);
    QTest::mousePress(&editor.viewer, Qt::MiddleButton, {}, anchor);
    QTest::mouseMove(&editor.viewer, anchor + QPoint(40, 30));
    QTest::mouseRelease(&editor.viewer, Qt::MiddleButton, {}, anchor + QPoint(40, 30));
    QVERIFY((editor.in_viewer({30, 20}) - anchor - QPoint(40, 30)).manhattanLength() <= 3);
    editor.draw_box(logo);
    QVERIFY(editor.mask(0).bounds == logo);
    editor.press("Ctrl+1");
    QCOMPARE(editor.viewer.view().frame_rect(0).size(), QSizeF(96, 64));
    editor.press("F");
    QCOMPARE(editor.viewer.view().zoom(), fitted);
  }

  void rotation_and_pixel_aspect_are_applied() {
    const auto wide = write_clip(folder_ / "wide.mp4", {.options = QString(ordinary_h264) + " -vf setsar=2"});
    ffmpeg({"-display_rotation", "90", "-i", text_of(wide), "-c", "copy", text_of(folder_ / "turned.mp4")});
    const Editor editor(folder_ / "turned.mp4");
    const QSizeF shown = editor.viewer.view().frame_rect(0).size();
    QVERIFY(std::abs(shown.height() / shown.width() - 192.0 / 64) < 0.03);
  }

  void keys_step_and_mark() {
    Editor editor(clip_);
    const std::vector<std::pair<const char*, int>> steps{{"Right", 1}, {"Shift+Right", 26}, {"Left", 25},
                                                         {"End", 29},  {"Right", 29},       {"Shift+Left", 4},
                                                         {"Home", 0}};
    for (const auto& [keys, frame] : steps) {
      editor.press(keys);
      QCOMPARE(editor.frame(), frame);
      editor.wait_for_picture();
      QVERIFY(editor.on_screen({80, 50}) == drifting_waves({96, 64}, frame)(50, 80));
    }
    editor.type("frame", "8");
    editor.press("I");
    editor.go_to(20);
    editor.press("O");
    QCOMPARE(editor.project().in_out, (FrameRange{8, 20}));
    const QRectF ruler = editor.timeline.places().ruler();
    editor.drag_in_timeline(editor.in_timeline(7.5, ruler), editor.in_timeline(10.5, ruler));
    QCOMPARE(editor.project().in_out, (FrameRange{11, 20}));
  }

  void playback_ends_or_loops_and_needs_no_audio_device() {
    Editor editor(write_clip(folder_ / "sound.mp4", {.frames = 10, .with_sound = true}));
    const Playhead& playhead = editor.session.playhead;
    editor.press("Space");
    wait_until([&] { return !playhead.is_playing(); });
    QCOMPARE(editor.frame(), 9);
    editor.press("J");
    wait_until([&] { return !playhead.is_playing(); });
    QCOMPARE(editor.frame(), 0);

    for (const char* keys : {"Right", "Right", "I", "Right", "Right", "O", "Ctrl+L"}) editor.press(keys);
    std::vector<int> visited;
    connect(&playhead, &Playhead::moved, this, [&] { visited.push_back(playhead.frame()); });
    editor.press("L");
    editor.press("L");
    QCOMPARE(playhead.speed(), 2);
    wait_until([&] { return std::ranges::count(visited, 2) >= 3; });
    editor.press("K");
    QVERIFY(!playhead.is_playing() && std::ranges::min(visited) == 2 && std::ranges::max(visited) <= 4);
    QCOMPARE(editor.notice(), "");
  }

  void the_timeline_zooms_and_drags_keyframes_and_spans() {
    Editor editor(clip_);
    editor.go_to(5);
    editor.draw_box(logo);
    editor.go_to(15);
    editor.press("Del");
    const QRectF track = editor.timeline.places().layer(0);
    editor.drag_in_timeline(editor.in_timeline(15, track), editor.in_timeline(20, track));
    QVERIFY(!editor.mask(19).empty() && editor.mask(20).empty());
    editor.drag_in_timeline(editor.in_timeline(20, track), editor.in_timeline(5, track));
    QCOMPARE(editor.layer().keyframes.all().size(), 2U);
    const QPoint handle(-6, 0);
    editor.drag_in_timeline(editor.in_timeline(-0.5, track) + handle,
                            editor.in_timeline(2.5, track) + handle);
    QCOMPARE(editor.layer().span, (FrameRange{3, 29}));
    editor.press("Down");
    editor.press("Down");
    QCOMPARE(editor.frame(), 20);

    const QPoint anchor = editor.in_timeline(22, track);
    const double width = editor.timeline.places().frame_width;
    turn_wheel(editor.timeline.viewport(), anchor, 3);
    QVERIFY(editor.timeline.places().frame_width > width);
    QCOMPARE(editor.timeline.places().frame_at(anchor.x()), 22);
    wait_until([&] { return !editor.session.thumbnails.near(22).isNull(); });
  }

  void help_lists_the_keys_and_none_is_bound_twice() {
    Editor editor(clip_);
    editor.press("F1");
    QStringList keys;
    for (const QTreeWidgetItem* item :
         editor.find<QTreeWidget>().findItems("?*", Qt::MatchWildcard | Qt::MatchRecursive, 1)) {
      keys << item->text(1);
    }
    for (const char* key :
         {"Space", "J",      "K",     "L",           "Left",   "Shift+Right", "Home",  "End",
          "I",     "O",      "B",     "E",           "[",      "]",           "W",     "Hold Tab",
          "F",     "Ctrl+1", "Wheel", "Middle-drag", "Ctrl+Z", "Ctrl+S",      "Ctrl+E"}) {
      QVERIFY2(keys.contains(key), key);
    }
    QCOMPARE(keys.removeDuplicates(), 0);
  }
};

const bool registered = add_test<ViewingTest>();

}  // namespace revisage::testing

#include "viewing_test.moc"
