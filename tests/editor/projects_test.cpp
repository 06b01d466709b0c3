#include <QDockWidget>
#include <QListWidget>
#include <QProcess>

#include "core/base/atomic_file.h"
#include "core/pipeline/classical_dictionary.h"
#include "core/project/project_file.h"
#include "tests/editor_driver/editor_driver.h"
#include "tests/support/test_registry.h"
#include "ui/session/preferences.h"

namespace revisage::testing {
namespace {

namespace fs = std::filesystem;

void save_as(Editor& editor, const fs::path& file) {
  editor.press("Ctrl+Shift+S");
  editor.choose_file(file);
  wait_until([&] { return !editor.window.isWindowModified(); });
}

/// What the process that is to be killed does.
void paint_and_hang(const fs::path& project) {
  qputenv("XDG_DATA_HOME", qgetenv("SHARED_DATA_HOME"));
  Editor editor(project);
  QObject::connect(&editor.session.autosave, &Autosave::saved,
                   [&] { write_file(project.parent_path() / "autosaved", ""); });
  editor.go_to(6);
  editor.draw_box({60, 40, 10, 10});
  wait_until([] { return false; });
}

}  // namespace

class ProjectsTest : public QObject {
  Q_OBJECT

  std::unique_ptr<Folder> folder_;
  fs::path clip_;
  fs::path project_;

  void write_logo_project() const {
    Project project = Project::for_video(*Video::open(clip_));
    project.add_layer("Logo").keyframes = Keyframes({{.shape = PackedMask(Mask::from_box(logo))}});
    write_project(project_, project);
  }

 private Q_SLOTS:
  void init() {
    folder_ = std::make_unique<Folder>();
    clip_ = write_logo_clip(*folder_ / "été <i>&1.mkv");
    project_ = *folder_ / "work.revisage";
    // Other tests leave their unsaved work behind.
    qputenv("XDG_DATA_HOME", (*folder_ / "data").c_str());
  }

  void a_saved_project_reopens_from_the_recent_files() {
    Editor editor(clip_);
    editor.draw_box(logo);
    editor.type("span_last", "7");
    QVERIFY(editor.window.isWindowModified());
    save_as(editor, *folder_ / "work");
    editor.type("grow", "1");
    editor.press("Ctrl+S");
    wait_until([&] { return !editor.window.isWindowModified(); });
    editor.press("Ctrl+W");

    auto& recent = editor.find<QListWidget>("recent");
    QCOMPARE(recent.item(0)->text(), "work.revisage");
    QTest::mouseClick(recent.viewport(), Qt::LeftButton, {}, recent.visualItemRect(recent.item(0)).center());
    wait_until([&] { return editor.session.document.is_open(); });
    QVERIFY(editor.mask(7).bounds == logo + cv::Size(2, 2) - cv::Point(1, 1) && editor.mask(8).empty());
  }

  void unsaved_work_is_never_dropped_without_asking() {
    Editor editor(clip_);
    editor.draw_box(logo);
    editor.drop(write_logo_clip(*folder_ / "other.mkv"));
    QVERIFY(editor.answer("Cancel").contains("été <i>&1.mkv"));
    editor.press("Ctrl+Q");
    editor.answer("Cancel");
    QVERIFY(editor.window.isVisible() && editor.mask(0).bounds == logo);
    editor.press("Ctrl+Q");
    editor.answer("Save");
    editor.choose_file(project_);
    wait_until([&] { return !editor.window.isVisible(); });
    QCOMPARE(read_project(project_).layers.size(), 1U);
  }

  void a_failed_save_keeps_the_window_and_the_work() {
    fs::create_directory(*folder_ / "gone");
    Editor editor(clip_);
    editor.draw_box(logo);
    save_as(editor, *folder_ / "gone/work.revisage");
    fs::remove_all(*folder_ / "gone");
    editor.press("Del");
    editor.press("Ctrl+Q");
    editor.answer("Save");
    wait_until([&] { return editor.notice().contains("work.revisage: cannot be written"); });
    QVERIFY(editor.window.isVisible() && editor.window.isWindowModified());
  }

  void a_bad_file_is_named_and_changes_nothing() {
    Editor editor(clip_);
    editor.draw_box(logo);
    const std::string newer = R"({"format": "revisage-project", "version": 7})";
    write_file(project_, newer);
    editor.drop(project_);
    wait_until([&] { return editor.notice().contains("work.revisage: made by a newer Revisage"); });
    write_file(*folder_ / "text.mp4", "no video");
    editor.drop(*folder_ / "text.mp4");
    wait_until([&] { return editor.notice().contains("text.mp4: "); });
    QCOMPARE(read_file(project_), newer);
    QVERIFY(editor.mask(0).bounds == logo);
  }

  void a_missing_video_is_relinked_only_to_one_that_fits() {
    write_logo_project();
    fs::rename(clip_, *folder_ / "renamed.mkv");
    Editor editor;
    editor.drop(project_);
    editor.answer("Locate…");
    editor.choose_file(write_logo_clip(*folder_ / "short.mkv", 5));
    wait_until(
        [&] { return editor.notice().contains("has 5 frames of 96x64, but the project was made for 12"); });
    editor.drop(project_);
    editor.answer("Locate…");
    editor.choose_file(*folder_ / "renamed.mkv");
    wait_until([&] { return editor.session.document.is_open(); });
    QVERIFY(editor.mask(0).bounds == logo && editor.window.isWindowModified());
    QCOMPARE(editor.project().video, *folder_ / "renamed.mkv");
  }

  void a_refused_relink_still_guards_the_work() {
    Editor editor(clip_);
    editor.draw_box(logo);
    editor.command("relink");
    editor.choose_file(write_logo_clip(*folder_ / "copy.mkv"));
    wait_until([&] { return editor.project().video.filename() == "copy.mkv"; });
    editor.command("relink");
    editor.choose_file(write_logo_clip(*folder_ / "short.mkv", 5));
    wait_until([&] { return editor.notice().contains("has 5 frames"); });
    editor.press("Ctrl+W");
    editor.answer("Cancel");
    QVERIFY(editor.mask(0).bounds == logo);
  }

  void work_is_recovered_after_a_kill() {
    if (qEnvironmentVariableIsSet("PROJECT_TO_PAINT"))
      paint_and_hang(qgetenv("PROJECT_TO_PAINT").toStdString());
    write_logo_project();
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PROJECT_TO_PAINT", text_of(project_));
    environment.insert("SHARED_DATA_HOME", qEnvironmentVariable("XDG_DATA_HOME"));
    environment.insert("TMPDIR", text_of(folder_->path()));
    QProcess victim;
    victim.setProcessEnvironment(environment);
    victim.start(QApplication::applicationFilePath(), {"ProjectsTest", QTest::currentTestFunction()});
    wait_until([&] { return exists(*folder_ / "autosaved"); });
    QVERIFY2(!RecoveryCopy::find_abandoned(), "the work of a running editor is not on offer");
    victim.kill();
    victim.waitForFinished();
    {
      Editor editor;
      editor.window.files().offer_recovery();
      QVERIFY(editor.answer("Recover").contains("work.revisage"));
      wait_until([&] { return editor.session.document.is_open(); });
      QVERIFY(editor.mask(6).contains({65, 45}) && !editor.mask(5).contains({65, 45}));
      editor.press("Ctrl+S");
      wait_until([&] { return !editor.window.isWindowModified(); });
    }
    QCOMPARE(read_project(project_).layers[0].keyframes.all().size(), 2U);
    QVERIFY(!RecoveryCopy::find_abandoned());
  }

  void masks_go_out_and_come_back_as_a_folder() {
    write_logo_project();
    Editor editor(project_);
    editor.go_to(6);
    editor.draw_box({60, 40, 10, 10});
    fs::create_directory(*folder_ / "masks");
    editor.command("export_masks");
    editor.choose_file(*folder_ / "masks");
    wait_until([&] { return editor.notice().startsWith("Exported the masks"); });
    const SharedMasks painted = editor.project().masks_of(editor.layer());
    editor.command("import_mask_folder");
    editor.choose_file(*folder_ / "masks");
    wait_until([&] { return editor.layer().name == "masks"; });
    QCOMPARE(editor.layer().keyframes.all().size(), 2U);
    for (int frame = 0; frame < 12; ++frame)
      QCOMPARE(editor.mask(frame).fingerprint(), painted->at(frame).fingerprint());
  }

  void a_dictionary_is_built_and_replaced_only_with_leave() {
    const Folder photos;
    ffmpeg({"-i", text_of(data_folder() / "samples/WolfgangLanger_Pexels.mp4"), "-frames:v", "4",
            text_of(photos / "%d.png")});
    Editor editor(clip_);
    editor.command("build_dictionary");
    editor.choose_file(photos.path());
    QVERIFY(editor.answer("OK").startsWith("Photos used: 4. Skipped: 0."));
    QVERIFY(exists(editor.session.resources.model_folder / dictionary_file_name));
    editor.command("build_dictionary");
    QVERIFY(editor.answer("Cancel").startsWith("Replace your face dictionary?"));
  }

  void docks_remember_their_places() {
    const auto dock_of = [](Editor& editor) { return editor.window.findChild<QDockWidget*>("layers_dock"); };
    {
      Editor editor(clip_);
      editor.window.addDockWidget(Qt::LeftDockWidgetArea, dock_of(editor));
      editor.press("Ctrl+Q");
    }
    Editor editor(clip_);
    Preferences().clear();
    QVERIFY(dock_of(editor)->isVisible());
    QCOMPARE(editor.window.dockWidgetArea(dock_of(editor)), Qt::LeftDockWidgetArea);
    editor.command("reset_layout");
    QCOMPARE(editor.window.dockWidgetArea(dock_of(editor)), Qt::RightDockWidgetArea);
  }
};

const bool registered = add_test<ProjectsTest>();

}  // namespace revisage::testing

#include "projects_test.moc"
