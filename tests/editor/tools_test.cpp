#include <QFileDialog>
#include <QListWidget>
#include <QTabletEvent>
#include <numbers>

#include "core/base/atomic_file.h"
#include "core/project/project_file.h"
#include "tests/editor_driver/editor_driver.h"
#include "tests/support/test_registry.h"

namespace revisage::testing {
namespace {

void pen_event(Editor& editor, QEvent::Type type, cv::Point2d position, double pressure) {
  static const QPointingDevice pen("pen", 1, QInputDevice::DeviceType::Stylus,
                                   QPointingDevice::PointerType::Pen, QInputDevice::Capability::Pressure, 1,
                                   1);
  const QPointF place = editor.in_viewer(position);
  QTabletEvent event(type, &pen, place, place, pressure, 0, 0, 0, 0, 0, {}, Qt::LeftButton, Qt::LeftButton);
  QApplication::sendEvent(&editor.viewer, &event);
}

int height_at(const Mask& mask, int x) {
  return cv::countNonZero(mask.within({x, 0, 1, 64}));
}

}  // namespace

class ToolsTest : public QObject {
  Q_OBJECT

  Folder folder_;
  std::filesystem::path clip_ = write_logo_clip(folder_ / "clip.mkv");

 private Q_SLOTS:
  void the_brush_paints_and_the_eraser_takes_away() {
    Editor editor(clip_);
    editor.press("B");
    editor.type("brush_size", "10");
    editor.drag({{20, 30}, {40, 30}, {70, 30}});
    QVERIFY(editor.mask(0).bounds == cv::Rect(15, 25, 60, 10));
    QCOMPARE(editor.mask(11).fingerprint(), editor.mask(0).fingerprint());

    editor.press("E");
    editor.press("]");
    editor.drag({{40, 10}, {40, 50}});
    QCOMPARE(cv::countNonZero(editor.mask(0).within({20, 30, 50, 1})), 50 - 12);
    editor.press("B");
    editor.press("[");
    editor.drag({{60, 10}, {60, 50}}, Qt::ControlModifier);
    QCOMPARE(cv::countNonZero(editor.mask(0).within({20, 30, 50, 1})), 50 - 12 - 10);
  }

  void a_stroke_shows_before_it_is_let_go_and_escape_drops_it() {
    Editor editor(clip_);
    editor.press("B");
    const cv::Vec3b before = editor.on_screen({72, 50});
    QTest::mousePress(&editor.viewer, Qt::LeftButton, {}, editor.in_viewer({70, 50}));
    QVERIFY(editor.on_screen({72, 50}) != before);
    editor.press("Esc");
    QTest::mouseRelease(&editor.viewer, Qt::LeftButton, {}, editor.in_viewer({70, 50}));
    QVERIFY(editor.on_screen({72, 50}) == before);
    QVERIFY(editor.project().layers.empty());
  }

  void pen_pressure_sets_the_width() {
    Editor editor(clip_);
    editor.press("B");
    editor.type("brush_size", "20");
    pen_event(editor, QEvent::TabletPress, {10, 30}, 0.2);
    pen_event(editor, QEvent::TabletMove, {80, 30}, 1);
    pen_event(editor, QEvent::TabletRelease, {80, 30}, 0);
    QCOMPARE(height_at(editor.mask(0), 10), 4);
    QCOMPARE(height_at(editor.mask(0), 79), 20);
  }

  void rectangle_ellipse_and_lasso_add_and_subtract() {
    Editor editor(clip_);
    editor.press("C");
    editor.drag({{50, 10}, {90, 30}});
    QVERIFY(std::abs(editor.mask(0).area() - std::numbers::pi * 20 * 10) < 15);
    editor.press("Del");
    editor.press("R");
    editor.drag({{40, 30}, {10, 20}}, Qt::ShiftModifier);
    QVERIFY(editor.mask(0).bounds == cv::Rect(10, 0, 30, 30));
    editor.press("A");
    editor.drag({{10, 0}, {40, 0}, {10, 30}}, Qt::ControlModifier);
    QVERIFY(std::abs(editor.mask(0).area() - 450) <= 15);
    QVERIFY(editor.mask(0).contains({38, 28}) && !editor.mask(0).contains({12, 2}));
  }

  void a_colour_is_picked_inside_its_region_only() {
    Editor editor(clip_);
    editor.press("P");
    editor.drag({{35, 25}});
    QVERIFY(editor.notice().startsWith("Drag a region"));
    editor.drag({{10, 10}, {44, 50}});
    editor.drag({{35, 25}});
    wait_until([&] { return editor.session.editor.has_shape(); });
    QVERIFY(editor.mask(0).bounds == cv::Rect(30, 20, 14, 16));

    editor.draw_box({0, 0, 1, 1});
    editor.press("P");
    editor.type("tolerance", "1");
    editor.drag({{15.5, 45.5}});
    wait_until([&] { return editor.mask(0).contains({15, 45}); });
    const int narrow = editor.mask(0).area();
    editor.type("tolerance", "40");
    wait_until([&] { return editor.mask(0).area() > narrow + 100; });
    editor.press("Ctrl+Z");
    QCOMPARE(editor.mask(0).area(), 14 * 16 + 1);
  }

  void a_mask_is_moved_scaled_grown_and_feathered() {
    Editor editor(clip_);
    editor.draw_box({10, 10, 20, 10});
    editor.press("V");
    editor.drag({{20, 15}, {45, 25}});
    QVERIFY(editor.mask(0).bounds == cv::Rect(35, 20, 20, 10));
    editor.drag({{55, 30}, {75, 35}});
    QVERIFY(editor.mask(0).bounds == cv::Rect(35, 20, 40, 15));
    editor.type("grow", "2");
    editor.type("feather", "3");
    QVERIFY(editor.mask(0).bounds == cv::Rect(30, 15, 50, 25));
  }

  void layers_are_named_hidden_ordered_and_deleted() {
    Editor editor(clip_);
    editor.draw_box(logo);
    editor.command("add_protect_layer");
    editor.draw_box({0, 0, 5, 5});
    auto& list = editor.find<QListWidget>("layers");
    const QRect first_row = list.visualItemRect(list.item(0));
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, first_row.center());
    QTest::mouseDClick(list.viewport(), Qt::LeftButton, {}, first_row.center());
    QTest::keyClicks(list.viewport()->focusWidget(), "<b>Logo</b>\r");
    wait_until([&] { return editor.layer().name == "<b>Logo</b>"; });
    editor.choose("method", static_cast<int>(Method::classical));
    editor.click("exact");
    QVERIFY(editor.layer().fill.exact && editor.layer().fill.method == Method::classical);
    QVERIFY(editor.session.preview.snapshot()->job().protected_pixels->at(3).bounds == cv::Rect(0, 0, 5, 5));

    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, {first_row.left() + 14, first_row.center().y()});
    QVERIFY(editor.session.preview.snapshot()->job().layers.empty());
    editor.command("layer_down");
    QCOMPARE(editor.project().layers[1].name, "<b>Logo</b>");
    editor.command("delete_layer");
    QCOMPARE(editor.layer().name, "Protect 1");
  }

  void references_and_plates_reach_the_job() {
    Editor editor(clip_);
    editor.draw_box(logo);
    const auto fill = [&] { return editor.session.preview.snapshot()->job().layers.at(0); };
    editor.go_to(4);
    editor.command("pin_frame");
    editor.go_to(7);
    editor.command("pin_frame");
    editor.command("exclude_frame");
    QVERIFY(fill().pinned_references == std::vector{4} && fill().excluded_references == std::vector{7});

    editor.command("save_frame");
    editor.choose_file(folder_ / "plate.png");
    wait_until([&] { return exists(folder_ / "plate.png"); });
    editor.command("import_plate");
    editor.choose_file(folder_ / "plate.png");
    wait_until([&] { return !fill().plates.empty(); });
    QCOMPARE(fill().plates[0].frame, 7);
    QVERIFY(QImage(8, 8, QImage::Format_Mono).save(text_of(folder_ / "small.png")));
    editor.command("import_plate");
    editor.choose_file(folder_ / "small.png");
    wait_until(
        [&] { return editor.notice().endsWith("small.png: the plate is 8x8, but the video is 96x64"); });

    auto& list = editor.find<QListWidget>("references");
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(0)).center());
    QCOMPARE(editor.frame(), 4);
    editor.click("remove_reference");
    QVERIFY(fill().pinned_references.empty() && fill().plates.size() == 1);
  }

  void a_saved_frame_never_replaces_the_source() {
    const std::filesystem::path still = write_clip(folder_ / "still.png", {.frames = 1, .options = ""});
    const std::string before = read_file(still);
    Editor editor(still);
    editor.command("save_frame");
    editor.find<QFileDialog>().setOption(QFileDialog::DontConfirmOverwrite);
    editor.choose_file(still);
    wait_until([&] { return editor.notice().endsWith("which is never replaced"); });
    QCOMPARE(read_file(still), before);
  }

  void any_run_of_edits_is_undone_and_redone_exactly() {
    Editor editor(clip_);
    const auto saved = [&] {
      write_project(folder_ / "state.revisage", editor.project());
      return read_file(folder_ / "state.revisage");
    };
    const QUndoStack& history = editor.session.document.history();
    const std::array keys{"B", "E",   "R",      "C",      "V",     "I",     "O",
                          "X", "Del", "Ctrl+K", "Ctrl+N", "Right", "Right", "Left"};
    std::vector<std::string> states{saved()};
    cv::RNG random(7);
    const auto somewhere = [&] { return cv::Point2d(random.uniform(-4, 100), random.uniform(-1, 65)); };
    for (int step = 0; step < 90; ++step) {
      step % 3 == 0 ? editor.drag({somewhere(), somewhere()})
                    : editor.press(keys[random.next() % keys.size()]);
      states.resize(history.index() + 1, saved());
      QCOMPARE(states.back(), saved());
    }
    QVERIFY(states.size() > 30);
    while (history.canUndo()) {
      editor.press("Ctrl+Z");
      QCOMPARE(saved(), states[history.index()]);
    }
    QVERIFY(!editor.window.isWindowModified());
    while (history.canRedo()) editor.press("Ctrl+Shift+Z");
    QCOMPARE(saved(), states.back());
  }
};

const bool registered = add_test<ToolsTest>();

}  // namespace revisage::testing

#include "tools_test.moc"
