#include <QDialog>
#include <QLabel>
#include <QListWidget>

#include "core/image/affine.h"
#include "tests/editor_driver/editor_driver.h"
#include "tests/support/test_registry.h"
#include "tests/watermark/scenes.h"

namespace revisage::testing {
namespace {

constexpr int frames = 24;

cv::Mat3f pan(int frame) {
  return landscape(frame, 5);
}

}  // namespace

class OverlaysTest : public QObject {
  Q_OBJECT

  Folder folder_;

  std::filesystem::path clip_with(const OverlayDesign& design, const char* name) const {
    return filmed(folder_ / name, with_overlay(pan, design, frames), frames)->path();
  }

 private Q_SLOTS:
  void a_proposal_is_rejected_or_becomes_a_layer_whose_matte_can_be_reused() {
    const OverlayDesign design{.width = 0.5F};
    Editor editor(clip_with(design, "logo.mp4"));
    for (const bool keeps : {false, true}) {
      editor.press("Ctrl+F");
      auto& dialog = editor.find<QDialog>();
      auto& list = *dialog.findChild<QListWidget*>();
      QCOMPARE(list.count(), 1);
      const QRect row = list.visualItemRect(list.item(0));
      if (!keeps) QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, {row.left() + 12, row.center().y()});
      QTest::keyClick(&dialog, Qt::Key_Return);
      QCOMPARE(editor.project().layers.size(), keeps ? 1U : 0U);
    }
    QVERIFY(overlap(editor.mask(frames - 1).bounds, DrawnOverlay(design, scene_size, frames).box(0)) > 0.5);

    editor.show_inspector(Inspector::overlay);
    QVERIFY(editor.find<QLabel>("inspector_note").text().contains("nblend"));
    editor.click("save_matte");
    editor.choose_file(folder_ / "logo.matte");
    wait_until([&] { return editor.notice() == "Saved logo.matte"; });
    editor.command("use_matte");
    editor.choose_file(folder_ / "logo.matte");
    QCOMPARE(editor.layer().fill.matte, folder_ / "logo.matte");
    editor.wait_for_result();
    QVERIFY(cv::hasNonZero(editor.session.pictures.picture().fill->patches.at(0).source ==
                           static_cast<int>(PixelSource::unblended)));
  }

  void a_clean_video_gets_no_proposal() {
    Editor editor(filmed(folder_ / "clean.mp4", pan, 8)->path());
    editor.click("find_overlays");
    wait_until([&] { return editor.notice().startsWith("No logo or caption was found"); });
  }

  void one_box_finds_a_mark_that_hops() {
    const OverlayDesign design{.motion = OverlayDesign::Motion::hop, .width = 0.4F};
    const DrawnOverlay drawn(design, scene_size, frames);
    Editor editor(clip_with(design, "hop.mp4"));
    editor.draw_box(drawn.box(0));
    editor.press("Ctrl+Shift+F");
    wait_until([&] { return editor.notice().startsWith("Places where the mark was found"); });
    QVERIFY(editor.layer().keyframes.all().size() > 1);
    for (int frame = 0; frame < frames; ++frame) QVERIFY(editor.mask(frame).bounds == drawn.box(frame));
  }
};

const bool registered = add_test<OverlaysTest>();

}  // namespace revisage::testing

#include "overlays_test.moc"
