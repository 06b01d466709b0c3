#include <QTest>
#include <csignal>

#include "core/base/atomic_file.h"
#include "core/image/image_file.h"
#include "core/project/project_file.h"
#include "tests/app/program.h"
#include "tests/support/test_registry.h"

namespace revisage {
using namespace testing;

namespace {

namespace fs = std::filesystem;

const QString box = " --box 26,16,28,20 ";

QString marks_in(const fs::path& path, int first_frame = 0) {
  QString marks;
  for (const cv::Mat3b& frame : read_clip(path)) marks += shows_mark(frame, first_frame++) ? '#' : '.';
  return marks;
}

cv::Mat3b mask_picture(bool set) {
  cv::Mat3b mask(Clip().size, cv::Vec3b::all(0));
  mask(cv::Rect(26, 16, 28, 20)).setTo(cv::Vec3b::all(set ? 255 : 0));
  return mask;
}

bool has_segment(const Folder& cache) {
  std::error_code changing;
  for (fs::recursive_directory_iterator file(cache.path(), changing), end; !changing && file != end;
       file.increment(changing)) {
    if (file->path().extension() == ".segment") return true;
  }
  return false;
}

}  // namespace

class CommandLineTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void init() {
    folder_ = std::make_unique<Folder>();
    static const Folder originals;
    static const fs::path clip =
        write_clip(originals / "a.mp4", {.frames = 6, .draw = marked_waves, .with_sound = true});
    fs::copy(clip, file("a.mp4"));
  }

  void a_box_is_removed_within_its_range_and_trim() {
    const Outcome outcome =
        run("remove a.mp4 -o b.mp4 --range 2:3 --trim 1:4 --progress json --threads 3" + box);
    QCOMPARE(outcome.errors, QStringList());
    QCOMPARE(outcome.status, 0);
    QCOMPARE(marks_in(file("b.mp4"), 1), "#..#");
    QCOMPARE(outcome.events("done").value(0)["encoded"], 4);
    QVERIFY(!outcome.events("progress").isEmpty());
  }

  void masks_come_from_an_image_a_folder_or_a_video() {
    write_png(file("mask.png"), mask_picture(true));
    const auto odd_frames = [](int frame) { return mask_picture(frame % 2 == 1); };
    fs::create_directory(file("masks"));
    write_clip(file("masks/%d.png"), {.frames = 6, .draw = odd_frames, .options = ""});
    write_clip(file("mask.mp4"), {.frames = 6, .draw = odd_frames});
    for (const auto& [mask, marks] :
         {std::pair("mask.png", "......"), {"masks", "#.#.#."}, {"mask.mp4", "#.#.#."}}) {
      QCOMPARE(run(QString("remove a.mp4 --lossless --overwrite -o b.mkv --mask ") + mask).errors,
               QStringList());
      QCOMPARE(marks_in(file("b.mkv")), marks);
    }
  }

  void a_matte_needs_no_mask() {
    const auto overlaid = [](int frame) {
      cv::Mat3b picture = drifting_waves(Clip().size, frame);
      picture(marked_area) = picture(marked_area) * 0.6 + cv::Scalar::all(102);
      return picture;
    };
    write_clip(file("marked.mkv"), {.frames = 24, .draw = overlaid, .options = exact_rgb});
    QCOMPARE(run("matte marked.mkv -o logo.matte" + box).status, 0);
    QCOMPARE(run("remove marked.mkv --matte logo.matte -o b.mkv").errors, QStringList());
    QCOMPARE_GT(
        cv::PSNR(read_clip(file("b.mkv"))[9](marked_area), drifting_waves(Clip().size, 9)(marked_area)), 30);
  }

  void a_project_renders_between_its_marks() {
    Project project = Project::for_video(*Video::open(file("a.mp4")));
    Layer& layer = project.add_layer("Mark");
    layer.keyframes = Keyframes({{.shape = PackedMask(Mask::from_box({26, 16, 28, 20}))}});
    layer.span = {0, 2};
    project.in_out = FrameRange{1, 4};
    write_project(file("a.revisage"), project);
    QCOMPARE(run("render a.revisage -o b.mp4").errors, QStringList());
    QCOMPARE(marks_in(file("b.mp4"), 1), "..##");
  }

  void a_plan_writes_nothing() {
    const Outcome outcome = run("remove a.mp4 -o b.webm --plan" + box);
    QVERIFY2(outcome.output.contains("h264 becomes vp9") &&
                 outcome.output.contains("Audio 1 (aac): converted to opus"),
             qPrintable(outcome.output));
    QCOMPARE(folder_->entries(), words("a.mp4"));
  }

  void several_inputs_carry_on_past_a_bad_one() {
    write_file(file("bad.mp4"), "no video");
    fs::create_directory(file("more"));
    fs::copy(file("a.mp4"), file("more/a.mp4"));
    fs::copy(file("a.mp4"), file("more/c.mp4"));
    const Outcome outcome = run("remove a.mp4 bad.mp4 more/a.mp4 more/c.mp4 -o out --overwrite" + box);
    QCOMPARE(outcome.status, 1);
    QCOMPARE(outcome.errors.size(), 2);
    QVERIFY(outcome.errors[0].contains("bad.mp4") && outcome.errors[1].contains("same name"));
    QCOMPARE(marks_in(file("out/a.mp4")) + marks_in(file("out/c.mp4")), "............");
  }

  void processes_share_a_cache() {
    const QString command = "remove a.mp4 --cache shared --lossless" + box + "-o ";
    const auto first = start_program(*folder_, words(command + "1.mkv"));
    const auto second = start_program(*folder_, words(command + "2.mkv"));
    QCOMPARE(outcome_of(*first).errors + outcome_of(*second).errors, QStringList());
    QVERIFY(read_file(file("1.mkv")) == read_file(file("2.mkv")));
  }

  void bad_input_gets_one_line_and_leaves_nothing_data() {
    QTest::addColumn<QString>("line");
    const auto add = [](const QString& arguments, const QString& line) {
      QTest::newRow(qPrintable(arguments)) << line;
    };
    add("none.mp4 -o b.mp4" + box, "none.mp4: .*No such file");
    add("empty.mp4 -o b.mp4" + box, "empty.mp4: .*empty");
    add("sound.m4a -o b.mp4" + box, "sound.m4a: has no video");
    add("huge.y4m -o b.mp4" + box, "huge.y4m: .*over the limit");
    add("a.mp4 -o b.mp4 --box 500,0,9,9", "a.mp4: the box .* covers nothing");
    add("a.mp4 -o b.mp4 --box 1,2,3", "--box: 1,2,3 is not X,Y,W,H");
    add("a.mp4 -o b.mp4", "--mask, --box or --auto");
    add("a.mp4 -o b.mp4 --range 6:9" + box, "a.mp4: .*last frame, which is 5");
    add("a.mp4 -o b.mp4 --mask small.mkv", "small.mkv: .*32x32, but .*96x64");
    add("a.mp4 -o b.mp4 --mask short.mkv", "short.mkv: .*2 frames, but .*6");
    add("a.mp4 -o empty.mp4" + box, "empty.mp4: already exists");
    add("a.mp4 -o link.mp4 --overwrite" + box, "link.mp4: .*same file");
    add("a.mp4 -o short.mkv --mask short.mkv --range 0:1 --overwrite", "short.mkv: .*same file");
    add("line\tbreak.mp4 -o b.mp4" + box, R"(line\\x09break.mp4: )");
  }

  void bad_input_gets_one_line_and_leaves_nothing() {
    QFETCH(QString, line);
    const QString arguments = QTest::currentDataTag();
    write_file(file("empty.mp4"), "");
    write_file(file("huge.y4m"), "YUV4MPEG2 W10000 H10000 F25:1 C420\nFRAME\n");
    fs::create_symlink("a.mp4", file("link.mp4"));
    if (arguments.contains("sound"))
      ffmpeg({"-i", text_of(file("a.mp4")), "-vn", text_of(file("sound.m4a"))});
    if (arguments.contains("small")) write_clip(file("small.mkv"), {.size = {32, 32}, .frames = 6});
    if (arguments.contains("short")) write_clip(file("short.mkv"), {.frames = 2});
    const QStringList before = folder_->entries();

    const Outcome outcome = run("remove " + arguments);
    QCOMPARE_GT(outcome.status, 0);
    QCOMPARE(outcome.errors.size(), 1);
    QVERIFY2(outcome.errors[0].contains(QRegularExpression(line)), qPrintable(outcome.errors[0]));
    QCOMPARE(folder_->entries(), before);
  }

  void a_full_disk_leaves_the_earlier_output() {
    write_file(file("b.mkv"), "earlier");
    const Outcome outcome =
        run_program(*folder_, "remove a.mp4 -o b.mkv --lossless --overwrite" + box, "-f 8");
    QCOMPARE(outcome.status, 1);
    QCOMPARE(outcome.errors, QStringList{"revisage: b.mkv: cannot be written: File too large"});
    QCOMPARE(read_file(file("b.mkv")), "earlier");
    QCOMPARE(folder_->entries(), words("a.mp4 b.mkv"));
  }

  void a_signal_loses_nothing_and_the_export_resumes() {
    ffmpeg(words("-stream_loop 499 -i")
           << text_of(file("a.mp4")) << "-an" << "-c" << "copy" << text_of(file("long.mp4")));
    const Folder cache;
    const QString command = "remove long.mp4 --range 0:1 --codec h264 --progress json --overwrite --cache " +
                            text_of(cache.path()) + box + "-o b.mp4";
    QCOMPARE(run(command).status, 0);
    const std::string whole = read_file(file("b.mp4"));
    for (const int signal : {SIGINT, SIGKILL}) {
      write_file(file("b.mp4"), "earlier");
      const auto process = start_program(*folder_, words(command));
      while (!has_segment(cache) && !process->waitForFinished(1)) {
      }
      QCOMPARE(process->state(), QProcess::Running);
      kill(static_cast<pid_t>(process->processId()), signal);
      QCOMPARE(outcome_of(*process).status, signal == SIGINT ? 130 : -1);
      QCOMPARE(read_file(file("b.mp4")), "earlier");

      QCOMPARE_GE(run(command).events("done").value(0)["resumed"].toInt(), 250);
      QVERIFY(read_file(file("b.mp4")) == whole);
      QCOMPARE(folder_->entries(), words("a.mp4 b.mp4 long.mp4"));
    }
  }

 private:
  fs::path file(const char* name) const { return *folder_ / name; }
  Outcome run(const QString& arguments) const { return run_program(*folder_, arguments); }

  std::unique_ptr<Folder> folder_;
};

const bool registered = add_test<CommandLineTest>();

}  // namespace revisage

#include "command_line_test.moc"
