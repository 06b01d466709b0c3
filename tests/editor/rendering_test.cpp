#include <QAbstractButton>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>

#include "core/base/atomic_file.h"
#include "core/image/affine.h"
#include "core/pipeline/remover.h"
#include "tests/editor_driver/editor_driver.h"
#include "tests/support/test_registry.h"
#include "ui/common/conversions.h"

namespace revisage::testing {
namespace {

void click_in_status(Editor& editor, const char* activity, const char* button) {
  QTest::mouseClick(editor.find<QWidget>(activity).findChild<QAbstractButton*>(button), Qt::LeftButton);
}

}  // namespace

class RenderingTest : public QObject {
  Q_OBJECT

  std::unique_ptr<Folder> folder_;
  std::filesystem::path clip_;

 private Q_SLOTS:
  void init() {
    folder_ = std::make_unique<Folder>();
    clip_ = write_logo_clip(*folder_ / "clip.mkv");
  }

  void what_is_painted_is_gone_from_the_export_and_nothing_else_changes() {
    Editor editor(clip_);
    editor.press("B");
    editor.type("brush_size", "14");
    editor.drag({{28, 23}, {56, 23}, {56, 33}, {28, 33}});
    editor.export_to(ExportPreset::lossless, *folder_ / "out.mkv");
    QCOMPARE(editor.notice(), "Exported out.mkv");

    const std::vector<cv::Mat3b> source = read_clip(clip_);
    const std::vector<cv::Mat3b> result = read_clip(*folder_ / "out.mkv");
    QCOMPARE(result.size(), source.size());
    cv::Mat1b far_from_mask(source[0].size(), 255);
    far_from_mask(expanded(editor.mask(0).bounds, 8)).setTo(0);
    for (int frame = 0; frame < std::ssize(source); ++frame) {
      QCOMPARE(cv::norm(result[frame], source[frame], cv::NORM_INF, far_from_mask), 0.0);
      QVERIFY(std::ranges::none_of(cv::Mat3b(result[frame](logo)), is_magenta));
      const cv::Mat3b truth = drifting_waves(source[0].size(), frame)(logo);
      QVERIFY(cv::PSNR(result[frame](logo), truth) > cv::PSNR(source[frame](logo), truth) + 5);
    }
  }

  void preview_export_and_command_line_agree_after_edits() {
    Editor editor(clip_);
    editor.draw_box(expanded(logo, 2));
    wait_until([&] { return editor.session.preview.cache().rendered_count() == 12; });
    editor.go_to(7);
    editor.draw_box({60, 40, 12, 12});
    editor.type("feather", "2");
    editor.export_to(ExportPreset::lossless, *folder_ / "out.mkv");
    editor.press("Ctrl+S");
    editor.choose_file(*folder_ / "work.revisage");
    wait_until([&] { return !editor.window.isWindowModified(); });
    QCOMPARE(QProcess::execute(QApplication::applicationDirPath() + "/revisage",
                               {"render", text_of(*folder_ / "work.revisage"), "--lossless", "-o",
                                text_of(*folder_ / "rendered.mkv")}),
             0);
    const std::vector<cv::Mat3b> exported = read_clip(*folder_ / "out.mkv");
    const std::vector<cv::Mat3b> rendered = read_clip(*folder_ / "rendered.mkv");
    for (int frame = 0; frame < 12; ++frame) {
      editor.go_to(frame);
      editor.wait_for_result();
      QCOMPARE(editor.session.pictures.picture().result, to_image(exported[frame]));
      QCOMPARE(cv::norm(rendered[frame], exported[frame]), 0.0);
    }
  }

  void an_edit_takes_the_stale_result_off_the_screen_at_once() {
    Editor editor(clip_);
    editor.draw_box(expanded(logo, 2));
    editor.wait_for_result();
    editor.drag({{25, 15}, {42, 40}}, Qt::ControlModifier);
    QVERIFY(is_magenta(editor.on_screen({33, 28})));
    QCOMPARE(editor.viewer.caveat(), "Not rendered yet");
    editor.wait_for_result();
    QVERIFY(is_magenta(editor.on_screen({31, 28})));
  }

  void an_edit_leaves_distant_frames_ready() {
    const int far = Remover::affected_by({0, 1}, Quality::standard).last + 1;
    Editor editor(write_logo_clip(*folder_ / "long.mkv", far + 1));
    const PreviewCache& cache = editor.session.preview.cache();
    editor.choose("reach", static_cast<int>(Reach::one_frame));
    editor.draw_box(logo);
    editor.click("exact");
    editor.press("End");
    editor.draw_box(logo);
    wait_until([&] { return cache.is_ready(0) && cache.is_ready(far); });
    editor.press("Home");
    editor.draw_box({0, 0, 8, 8});
    QVERIFY(!cache.is_ready(0) && cache.is_ready(far));
  }

  void an_edit_that_changes_no_mask_still_renders_what_it_outdates() {
    Editor editor(clip_);
    const PreviewCache& cache = editor.session.preview.cache();
    editor.draw_box(logo);
    wait_until([&] { return cache.is_ready(0); });
    editor.command("add_layer");
    editor.command("pin_frame");
    QVERIFY(!cache.is_ready(0));
    wait_until([&] { return cache.is_ready(0); });
  }

  void the_preview_pauses_and_is_cancelled() {
    Editor editor(clip_);
    PreviewWorker& preview = editor.session.preview;
    connect(
        &preview, &Activity::changed, this, [&] { click_in_status(editor, "preview", "pause"); },
        Qt::SingleShotConnection);
    editor.draw_box(logo);
    wait_until([&] { return preview.is_paused() && preview.is_at_rest(); });
    QVERIFY(preview.cache().rendered_count() < 12);
    click_in_status(editor, "preview", "cancel");
    QVERIFY(!preview.is_running());
    editor.command("render_again");
    wait_until([&] { return preview.cache().rendered_count() == 12 && !preview.is_running(); });
  }

  void frames_of_generated_pixels_are_flagged() {
    Editor editor(clip_);
    editor.draw_box(expanded(logo, 2));
    editor.click("exact");
    editor.type("span_first", "4");
    editor.type("span_last", "4");
    for (int frame = 0; frame < 12; ++frame) {
      editor.go_to(frame);
      if (frame != 4) editor.command("exclude_frame");
    }
    wait_until([&] { return editor.session.preview.cache().is_ready(4); });
    editor.press("Shift+N");
    QCOMPARE(editor.frame(), 4);
    editor.press("N");
    QCOMPARE(editor.notice(), "No rendered frame in that direction is flagged.");
  }

  void the_dialog_says_what_will_happen_or_why_it_cannot() {
    Editor editor(write_clip(*folder_ / "sound.mp4", {.with_sound = true}));
    for (const char* keys : {"Right", "I", "Right", "Right", "O", "Ctrl+E"}) editor.press(keys);
    wait_until([&] { return editor.find<QLabel>("plan").text().contains("Audio"); });
    editor.type("output", "sound.mp4");
    QVERIFY(editor.find<QLabel>("problem").text().contains("sound.mp4"));
    write_file(*folder_ / "taken.mp4", "earlier export");
    editor.choose("range", 1);
    editor.type("output", "taken.mp4");
    editor.answer("Cancel");
    QCOMPARE(read_file(*folder_ / "taken.mp4"), "earlier export");
    editor.type("output", "taken.mp4");
    editor.answer("Replace");
    wait_until([&] { return editor.notice().startsWith("Exported"); });
    QCOMPARE(read_clip(*folder_ / "taken.mp4").size(), 3U);
  }

  void queued_exports_run_in_turn_and_a_cancelled_one_leaves_no_file() {
    Editor editor(clip_);
    editor.draw_box(logo);
    editor.session.exports.set_paused(true);
    editor.queue_export(ExportPreset::match_source, *folder_ / "cancelled.mkv");
    editor.queue_export(ExportPreset::smaller_file, *folder_ / "small.mp4");
    editor.queue_export(ExportPreset::prores, *folder_ / "prores.mov");
    editor.queue_export(ExportPreset::patch_with_alpha, *folder_ / "patch.mov");
    editor.press("Ctrl+Z");
    click_in_status(editor, "exporting", "cancel");
    wait_until([&] { return !editor.session.exports.is_running(); });
    QCOMPARE(folder_->entries(), QStringList({"clip.mkv", "patch.mov", "prores.mov", "small.mp4"}));
    QVERIFY2(!is_magenta(read_clip(*folder_ / "prores.mov")[0](28, 42)),
             "it renders the project as it was when queued");
    QVERIFY(Video::open(*folder_ / "patch.mov")->format_name().find("yuva") != std::string::npos);
  }

  void the_sample_opens_with_its_overlay() {
    Editor editor;
    editor.click("open_sample");
    wait_until([&] { return editor.session.document.is_open() || !editor.notice().isEmpty(); });
    QCOMPARE(editor.project().frame_count, 144);
    editor.wait_for_picture();
    const auto clean = Video::open(data_folder() / "samples/WolfgangLanger_Pexels.mp4");
    const cv::Mat3b truth = VideoReader(clean).read(250).picture(clean->size());
    const cv::Mat3b shown = editor.session.pictures.picture().source.picture(clean->size());
    QVERIFY(cv::PSNR(shown.rowRange(0, 170), truth.rowRange(0, 170)) > 35);
    QVERIFY(cv::PSNR(shown.rowRange(180, 244), truth.rowRange(180, 244)) < 25);
    editor.press("Ctrl+E");
    QVERIFY2(!editor.find<QLineEdit>("output").text().contains("/revisage/sample/"),
             "exports go where users look");
  }
};

const bool registered = add_test<RenderingTest>();

}  // namespace revisage::testing

#include "rendering_test.moc"
