#include "core/pipeline/export.h"

#include <QTcpServer>
#include <QTest>

#include "core/base/atomic_file.h"
#include "core/image/cores.h"
#include "core/mask/mask_sequences.h"
#include "core/pipeline/remover.h"
#include "tests/app/program.h"
#include "tests/support/test_registry.h"

namespace revisage {
using namespace testing;

namespace {

namespace fs = std::filesystem;

RemovalJob box_job(const fs::path& path, cv::Rect box, FrameRange frames = {0, 1000}) {
  return {Video::open(path), {{limited_masks(constant_masks(Mask::from_box(box)), frames)}}};
}

class FailingMasks final : public MaskSequence {
 public:
  Mask at(int frame) const override {
    if (frame == 7) throw Error("mask 7 is unreadable");
    return Mask::from_box(marked_area);
  }
  std::uint64_t fingerprint(int frame) const override { return frame + 1; }
};

}  // namespace

class ExportTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void exported_frames_are_the_rendered_ones_in_order() {
    const Folder folder;
    const Resources resources{.data_folder = data_folder(), .cache_folder = folder / "cache"};
    const RemovalJob job = box_job(write_clip(folder / "a.mp4", {.frames = 20, .draw = marked_waves}),
                                   {26, 16, 28, 20}, {3, 15});
    const int threads = core_count();
    set_core_count(4);
    export_video(job, resources, {.output = folder / "b.mkv", .lossless = true, .segment_frames = 7});
    set_core_count(threads);

    const Remover remover(job, resources);
    VideoReader source(job.video);
    VideoReader output(Video::open(folder / "b.mkv"));
    for (int frame = 0; frame < 20; ++frame) {
      const VideoFrame picture = source.read(frame);
      QVERIFY(output.read(frame).has_same_samples(picture.patched(remover.render(frame, picture, {}))));
    }
  }

  void a_failure_on_a_worker_ends_the_export() {
    const Folder folder;
    const Folder cache;
    const RemovalJob job{Video::open(write_clip(folder / "a.mp4")), {{std::make_shared<FailingMasks>()}}};
    QVERIFY_THROWS_EXCEPTION(Error, export_video(job, {data_folder(), {}, cache.path()},
                                                 {.output = folder / "b.mkv", .lossless = true}));
    QCOMPARE(folder.entries(), words("a.mp4"));
  }

  void other_users_cannot_look_into_the_cache() {
    const Folder folder;
    export_video(box_job(write_clip(folder / "a.mp4"), marked_area), {data_folder(), {}, folder / "cache"},
                 {.output = folder / "b.mp4"});
    QCOMPARE(fs::status(folder / "cache").permissions(), fs::perms::owner_all);
  }

  void a_plate_is_never_replaced_by_the_output() {
    const Folder folder;
    RemovalJob job = box_job(write_clip(folder / "a.png", {.frames = 1, .options = ""}), marked_area);
    fs::copy_file(folder / "a.png", folder / "plate.png");
    const ExportSettings settings{.output = folder / "plate.png", .overwrite = true};
    QCOMPARE(plan_export(job, settings).frames.size(), 1);
    job.layers[0].plates.push_back({0, settings.output});
    QVERIFY_THROWS_EXCEPTION(Error, plan_export(job, settings));
  }

  void a_join_that_does_not_decode_falls_back_to_encoding() {
    // The third GOP relies on parameter sets that only the second carries, and the second is replaced.
    const Folder folder;
    const auto part = [&](const QString& options) {
      return read_file(write_clip(folder / "part.h264", {.options = ordinary_h264 + (" -bf 0 " + options)}));
    };
    write_file(folder / "all.h264",
               part("") + part("-coder vlc") + part("-coder vlc -bsf:v filter_units=remove_types=7|8"));
    ffmpeg(words("-fflags +genpts -i")
           << text_of(folder / "all.h264") << "-c" << "copy" << text_of(folder / "a.mp4"));
    const RemovalJob job = box_job(folder / "a.mp4", marked_area, {12, 13});
    const ExportSettings settings{.output = folder / "b.mp4"};
    QCOMPARE(plan_export(job, settings).copied_frames(), 24);

    const ExportReport report = export_video(job, {data_folder(), {}, folder / "cache"}, settings);
    QCOMPARE(report.encoded_frames, 36);
    QVERIFY(report.notes.back().starts_with("copied and encoded frames did not join"));
    QCOMPARE_GT(cv::PSNR(read_clip(settings.output).back(), drifting_waves(Clip().size, 11)), 30);
  }

  void a_playlist_cannot_reach_the_network() {
    QTcpServer server;
    QVERIFY(server.listen(QHostAddress::LocalHost));
    const std::string address = "http://127.0.0.1:" + std::to_string(server.serverPort()) + "/a.ts";
    const Folder folder;
    write_file(folder / "a.m3u8",
               "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + address + "\n#EXT-X-ENDLIST\n");
    write_file(folder / "a.mp4", "ffconcat version 1.0\nfile " + address + "\n");
    for (const fs::path& path : {folder / "a.m3u8", folder / "a.mp4", fs::path(address)}) {
      QVERIFY_THROWS_EXCEPTION(Error, Video::open(path));
    }
    QVERIFY(!server.waitForNewConnection(0));
  }

  void a_face_is_filled_as_well_however_it_is_stored_data() {
    QTest::addColumn<QString>("stored");
    QTest::addColumn<QString>("display");
    QTest::newRow("turned") << ",transpose=clock -pix_fmt yuv420p" << "-display_rotation 90";
    QTest::newRow("mirrored") << ",hflip -pix_fmt yuv420p" << "-display_hflip";
    QTest::newRow("10 bits") << " -pix_fmt yuv420p10le" << "";
  }

  void a_face_is_filled_as_well_however_it_is_stored() {
    QFETCH(QString, stored);
    QFETCH(QString, display);
    static const double plain = face_fill_quality(" -pix_fmt yuv420p", "");
    const double quality = face_fill_quality(stored, display);
    qInfo("%.2f dB, and %.2f dB for the plain clip", quality, plain);
    QCOMPARE_GT(plain, 19.5);  // A flat fill gets 18.3.
    QCOMPARE_GT(quality, plain - 0.7);
  }

 private:
  /// The PSNR of the fill where a box hides part of the sample's face.
  static double face_fill_quality(const QString& stored, const QString& display) {
    const Folder folder;
    const cv::Rect box(146, 132, 48, 32);
    const QStringList sample = {
        "-i", text_of(data_folder() / "samples/single_face.mp4"), "-an", "-frames:v", "6", "-c:v", "ffv1"};
    const QString crop = "-vf crop=280:320:160:20";
    const QString paint =
        QString(",drawbox=%1:%2:%3:%4:magenta:fill").arg(box.x).arg(box.y).arg(box.width).arg(box.height);
    ffmpeg(sample + words(crop) << text_of(folder / "clean.mkv"));
    ffmpeg(sample + words(crop + paint + stored) << text_of(folder / "stored.mkv"));
    ffmpeg(words(display) << "-i" << text_of(folder / "stored.mkv") << "-c" << "copy"
                          << text_of(folder / "a.mkv"));

    RemovalJob job = box_job(folder / "a.mkv", box + cv::Size(4, 4) - cv::Point(2, 2));
    job.layers[0].exact = true;
    export_video(job, {data_folder(), {}, folder / "cache"}, {.output = folder / "b.mkv", .lossless = true});
    const std::vector<cv::Mat3b> clean = read_clip(folder / "clean.mkv");
    const std::vector<cv::Mat3b> filled = read_clip(folder / "b.mkv");
    double sum = 0;
    for (std::size_t i = 0; i < clean.size(); ++i) sum += cv::PSNR(clean[i](box), filled[i](box));
    return sum / static_cast<double>(clean.size());
  }
};

const bool registered = add_test<ExportTest>();

}  // namespace revisage

#include "export_test.moc"
