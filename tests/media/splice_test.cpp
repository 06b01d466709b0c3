#include <QTest>

#include "core/media/nal_units.h"
#include "tests/media/exporting.h"
#include "tests/support/test_registry.h"

namespace revisage {
using namespace testing;

namespace {

const QString h264 =
    "-c:v libx264 -preset veryfast -pix_fmt yuv420p -x264-params keyint=10:scenecut=0:b-adapt=0";
const QString hevc =
    "-c:v libx265 -preset ultrafast -pix_fmt yuv420p -x265-params "
    "log-level=none:pools=none:keyint=10:bframes=2";

/// Each packet's checksum, by the frame that it shows.
QStringList packets_by_frame(const Probe& file) {
  QList<QJsonObject> packets = file.packets(file.video());
  std::ranges::sort(packets, {}, [](const QJsonObject& packet) { return packet["pts"].toInteger(); });
  return column(packets, "data_hash");
}

}  // namespace

class SpliceTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void untouched_packets_are_copied_and_every_frame_decodes_data() {
    QTest::addColumn<QString>("options");
    QTest::addColumn<QString>("output");
    QTest::addColumn<bool>("identical");
    QTest::newRow("h264.mp4") << h264 << "b.mp4" << true;
    QTest::newRow("h264.mkv") << h264 << "b.mkv" << true;
    QTest::newRow("h264.ts") << h264 << "b.ts" << true;
    QTest::newRow("baseline.mov") << h264 + " -profile:v baseline" << "b.mp4" << true;
    QTest::newRow("uneven.mp4") << h264 + " -vf settb=1/1000,setpts=N*40+N*N -enc_time_base 1/1000" << "b.mp4"
                                << true;
    QTest::newRow("h264-to-ts.mp4") << h264 << "b.ts" << false;
    QTest::newRow("h264-to-mp4.ts") << h264 << "b.mp4" << false;
    QTest::newRow("hev1.mp4") << hevc + ":open-gop=0" << "b.mp4" << true;
    QTest::newRow("hvc1.mov") << hevc + ":open-gop=0 -pix_fmt yuv420p10le -tag:v hvc1" << "b.mov" << true;
    QTest::newRow("hevc.ts") << hevc + ":open-gop=0" << "b.ts" << true;
    QTest::newRow("hevc.mkv") << hevc + ":open-gop=0" << "b.mkv" << false;
  }

  void untouched_packets_are_copied_and_every_frame_decodes() {
    QFETCH(QString, options);
    QFETCH(QString, output);
    QFETCH(bool, identical);
    const Folder folder;
    const auto source = write_clip(folder / QTest::currentDataTag(), {.frames = 60, .options = options});
    const auto result = folder / output.toStdString();
    const Painting painting{.frames = {22, 33}};
    const ExportReport report = export_painting(source, {.output = result, .segment_frames = 12}, painting);
    QCOMPARE_GT(report.copied_frames, 40);  // Four GOPs, and the start of a fifth.

    const Probe before(source);
    const Probe after(result);
    const QStringList old_frames = frame_checksums(source);
    const QStringList new_frames = frame_checksums(result);
    QCOMPARE(new_frames.size(), 60);
    const QStringList old_packets = packets_by_frame(before);
    const QStringList new_packets = packets_by_frame(after);
    const auto old_video = Video::open(source);
    const auto new_video = Video::open(result);
    VideoReader old_reader(old_video);
    VideoReader new_reader(new_video);
    // Striding across the joins makes every read a seek.
    for (int step = 0, i = 0; step < 60; ++step, i = (i + 23) % 60) {
      QCOMPARE_LT(std::abs(new_video->time_of(i) - old_video->time_of(i)), 1e-6);
      QCOMPARE(painting.is_on(new_reader.read(i)), painting.frames.contains(i));
      if (i >= 20 && i < 40) continue;
      QCOMPARE(new_frames[i], old_frames[i]);
      QVERIFY(new_reader.read(i).has_same_samples(old_reader.read(i)));
      if (identical) QCOMPARE(new_packets[i], old_packets[i]);
    }
  }

  void any_range_and_trim_joins() {
    const Folder folder;
    cv::RNG random(7);
    const auto random_range = [&] {
      const int first = random.uniform(0, 50);
      return FrameRange{first, random.uniform(first, 50)};
    };
    int copied = 0;
    for (const QString& options : {h264, h264 + ":open-gop=1", hevc + ":open-gop=0", hevc}) {
      auto source = write_clip(folder / "a.mp4", {.frames = 50, .options = options});
      for (int round = 0; round < 5; ++round) {
        const Painting painting{.frames = random_range().intersected({round * 10, round * 10 + 12})};
        const FrameRange trim = round % 2 == 0 ? FrameRange{0, 49} : random_range();
        const auto output = folder / (round == 4 ? "b.mkv" : "b.mp4");
        copied += export_painting(source, {.output = output, .trim = trim, .overwrite = true}, painting)
                      .copied_frames;
        const std::vector<cv::Mat3b> frames = read_clip(output);
        QCOMPARE(std::ssize(frames), trim.size());
        for (int i = 0; i < trim.size(); ++i) {
          cv::Mat3b expected = drifting_waves(frames[i].size(), trim.first + i);
          if (painting.frames.contains(trim.first + i)) expected(painting.area).setTo(Painting::colour * 255);
          QCOMPARE_GT(cv::PSNR(frames[i], expected), 26);
        }
      }
    }
    QCOMPARE_GT(copied, 300);
  }

  void a_spliced_file_can_be_spliced_again() {
    const Folder folder;
    export_painting(write_clip(folder / "a.mp4", {.frames = 40, .options = h264}),
                    {.output = folder / "b.mp4"}, {{10, 19}});
    QCOMPARE(export_painting(folder / "b.mp4", {.output = folder / "c.mp4"}, {{0, 9}}).copied_frames, 30);
    QCOMPARE(frame_checksums(folder / "c.mp4").mid(10), frame_checksums(folder / "b.mp4").mid(10));
  }

  void an_open_gop_is_no_place_to_resume_copying() {
    const Folder folder;
    const auto source = write_clip(folder / "a.mp4", {.frames = 60, .options = h264 + ":open-gop=1"});
    const ExportPlan plan = plan_painting(source, {.output = folder / "b.mp4"}, {{25, 26}});
    QCOMPARE(plan.segments, std::vector<Segment>({{{0, 24}, true}, {{25, 59}, false}}));
  }

  void naming_a_codec_encodes_everything() {
    const Folder folder;
    const auto source = write_clip(folder / "a.mp4", {.frames = 30, .options = h264});
    QCOMPARE(plan_painting(source, {.output = folder / "b.mp4", .codec = VideoCodec::h264}, {{0, 1}})
                 .copied_frames(),
             0);
  }

  void units_survive_any_change_of_framing() {
    cv::RNG random(3);
    for (int round = 0; round < 200; ++round) {
      std::vector<nal::Bytes> units(random.uniform(0, 5));
      for (nal::Bytes& unit : units) {
        unit.resize(random.uniform(1, 300));
        for (std::uint8_t& byte : unit) byte = random.uniform(1, 256);
      }
      const nal::Framing framing{random.uniform(0, 3) * 2};
      const nal::Bytes joined = nal::join({units.begin(), units.end()}, framing);
      QVERIFY(std::ranges::equal(nal::split(joined, framing), units, std::ranges::equal));
      const nal::View cut = nal::View(joined).first(joined.size() / 2);
      QCOMPARE_LE(nal::split(cut, framing).size(), units.size());
    }
  }
};

const bool registered = add_test<SpliceTest>();

}  // namespace revisage

#include "splice_test.moc"
