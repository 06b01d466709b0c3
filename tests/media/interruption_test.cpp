#include <QTest>

#include "core/base/atomic_file.h"
#include "tests/media/exporting.h"
#include "tests/support/test_registry.h"

namespace revisage {
using namespace testing;

namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  return files;
}

/// Whether the export was stopped, as it should be, after that many frames.
bool stop_after(int frames, const fs::path& source, const ExportSettings& settings, const Folder& cache) {
  std::stop_source stop;
  const auto watch = [&](const Progress& progress) {
    if (progress.stage == "Exporting" && progress.done == frames) stop.request_stop();
  };
  try {
    export_painting(source, settings, {}, {stop.get_token(), watch}, cache.path());
  } catch (const Cancelled&) {
    return true;
  }
  return false;
}

}  // namespace

class InterruptionTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_resumed_export_equals_an_uninterrupted_one_data() {
    QTest::addColumn<bool>("lossless");
    QTest::newRow("out.mp4") << false;
    QTest::newRow("out.mkv") << true;
  }

  void a_resumed_export_equals_an_uninterrupted_one() {
    QFETCH(bool, lossless);
    const Folder folder;
    const Folder cache;
    const auto source = write_clip(folder / "a.mp4", {.frames = 40, .with_sound = true});
    const ExportSettings settings{.output = folder / QTest::currentDataTag(),
                                  .overwrite = true,
                                  .lossless = lossless,
                                  .segment_frames = 10};
    export_painting(source, settings);
    const std::string whole = read_file(settings.output);

    for (const int frames : {3, 25, 40}) {
      write_file(settings.output, "an earlier export");
      QVERIFY(stop_after(frames, source, settings, cache));
      QCOMPARE(read_file(settings.output), "an earlier export");
      QCOMPARE(folder.entries(), QStringList({"a.mp4", QTest::currentDataTag()}));
      QCOMPARE(export_painting(source, settings, {}, {}, cache.path()).resumed_frames,
               (frames - 1) / 10 * 10);
      QVERIFY(read_file(settings.output) == whole);
      QVERIFY(files_under(cache.path()).empty());
    }
  }

  void segments_that_are_harmed_or_of_another_job_are_not_used() {
    const Folder folder;
    const Folder cache;
    const auto source = write_clip(folder / "a.mp4", {.frames = 40});
    const ExportSettings settings{.output = folder / "b.mp4", .overwrite = true, .segment_frames = 10};
    QVERIFY(stop_after(35, source, settings, cache));
    for (const fs::path& file : files_under(cache.path())) {
      if (!file.string().ends_with("-10-19.segment")) continue;
      std::string bytes = read_file(file);
      bytes[100] ^= 1;
      write_file(file, bytes);
    }
    QCOMPARE(export_painting(source, settings, {}, {}, cache.path()).resumed_frames, 20);

    QVERIFY(stop_after(35, source, settings, cache));
    QCOMPARE(export_painting(source, settings, {.area = {40, 8, 24, 16}}, {}, cache.path()).resumed_frames,
             0);
  }

  void a_cache_that_cannot_be_written_stops_nothing() {
    const Folder folder;
    const auto source = write_clip(folder / "a.mp4");
    const ExportSettings settings{.output = folder / "b.mp4", .segment_frames = 4};
    QCOMPARE(export_painting(source, settings, {}, {}, source / "under a file").encoded_frames, 12);
  }

  void a_file_that_appears_meanwhile_is_not_replaced() {
    const Folder folder;
    const auto source = write_clip(folder / "a.mp4");
    const Task task{.on_progress = [&](const Progress&) { write_file(folder / "b.mp4", "another's"); }};
    QVERIFY_THROWS_EXCEPTION(Error, export_painting(source, {.output = folder / "b.mp4"}, {}, task));
    QCOMPARE(read_file(folder / "b.mp4"), "another's");
  }

  void an_output_that_differs_from_its_plan_is_discarded() {
    const Folder folder;
    const Folder cache;
    ExportPlan plan = plan_painting(write_clip(folder / "a.mp4"), {.output = folder / "b.mp4"});
    --plan.segments.back().frames.last;
    {
      VideoReader reader(plan.video);
      VideoWriter writer(plan, cache.path(), {}, {});
      QVERIFY_THROWS_EXCEPTION(CheckFailure, writer.write([&] { return reader.read(0); }, {}));
    }
    QCOMPARE(folder.entries(), words("a.mp4"));
  }

  void damage_in_the_middle_is_concealed_and_reported_data() {
    QTest::addColumn<int>("fewest_frames");
    QTest::newRow("a.mp4") << 100;
    QTest::newRow("a.ts") << 90;
    QTest::newRow("a.mkv") << 70;
  }

  void damage_in_the_middle_is_concealed_and_reported() {
    QFETCH(int, fewest_frames);
    const Folder folder;
    const auto source =
        write_clip(folder / QTest::currentDataTag(),
                   {.frames = 100, .options = QString(ordinary_h264) + " -crf 6 -cluster_time_limit 400"});
    std::string bytes = read_file(source);
    write_file(source, bytes.replace(bytes.size() / 2, 1500, 1500, '\0'));

    const ExportReport report = export_painting(source, {.output = folder / "b.mp4"});
    QCOMPARE_GE(report.encoded_frames, fewest_frames);
    QVERIFY(!report.damaged.empty());
    QVERIFY2(QString::fromStdString(report.notes.at(0)).contains(QRegularExpression("damaged at 0:0[12]\\.")),
             report.notes[0].c_str());
    QCOMPARE(qRound(Video::open(folder / "b.mp4")->time_of(report.encoded_frames) * 25), 100);
    cv::Mat3b last = drifting_waves({96, 64}, 99);
    last(Painting().area).setTo(Painting::colour * 255);
    QCOMPARE_GT(cv::PSNR(read_clip(folder / "b.mp4").back(), last), 28);
  }
};

const bool registered = add_test<InterruptionTest>();

}  // namespace revisage

#include "interruption_test.moc"
