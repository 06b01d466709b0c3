#include <QDir>
#include <QTest>

#include "core/base/atomic_file.h"
#include "tests/media/exporting.h"
#include "tests/support/test_registry.h"

namespace revisage {
using namespace testing;

namespace {

const QString h264 = ordinary_h264;
const QString hevc = "-c:v libx265 -preset ultrafast -crf 16 -x265-params log-level=none:pools=none";

/// All that a player goes by, besides the samples.
QStringList looks_of(const Probe& file) {
  const QJsonObject first = file.frames(file.video()).front();
  QStringList looks;
  for (const char* key : {"width", "height", "color_space", "color_primaries", "color_transfer",
                          "interlaced_frame", "top_field_first"}) {
    looks << key + column({first}, key)[0];
  }
  looks << column({first}, "pix_fmt")[0].replace("yuvj", "yuv")
        << (first["color_range"] == "pc" ? "full" : "limited")
        << file.video()["sample_aspect_ratio"].toString("1:1");
  for (const auto& side : first["side_data_list"].toArray()) {
    for (const char* key : {"rotation", "max_content"}) {
      if (side.toObject().contains(key)) looks << key + column({side.toObject()}, key)[0];
    }
  }
  return looks;
}

/// The frame with the painting's surroundings blacked out.
cv::Mat3f away_from_painting(const VideoFrame& frame) {
  cv::Mat3f colour = frame.colour({{}, frame.size()});
  colour(Painting().area + cv::Size(12, 12) - cv::Point(6, 6)).setTo(0);
  return colour;
}

void compare_frames(const std::filesystem::path& source, const std::filesystem::path& output, bool lossless) {
  const auto before = Video::open(source);
  const auto after = Video::open(output);
  QCOMPARE(after->frame_count(), before->frame_count());
  QCOMPARE(after->size(), before->size());
  VideoReader old_frames(before);
  VideoReader new_frames(after);
  for (int i = 0; i < before->frame_count(); ++i) {
    QCOMPARE_LT(std::abs(after->time_of(i + 1) - before->time_of(i + 1)), 0.0011);
    QVERIFY(Painting().is_on(new_frames.read(i)));
    const double error =
        cv::PSNR(away_from_painting(old_frames.read(i)), away_from_painting(new_frames.read(i)), 1);
    QCOMPARE_GT(error, lossless ? 200 : 34);
  }
}

}  // namespace

class FaithfulExportTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void the_picture_keeps_its_times_format_and_tags_data() {
    QTest::addColumn<QString>("options");
    QTest::addColumn<QString>("remux");
    const auto add = [](const char* name, const QString& options, const QString& remux = {}) {
      QTest::newRow(name) << options << remux;
    };
    add("uneven.mp4", h264 + " -vf settb=1/90000,setpts=N*3600+N*N*57 -enc_time_base 1/90000");
    add("late.ts", h264 + " -output_ts_offset 3600.5");
    add("edit-list.mp4", h264, "-ss 0.1");
    add("turned.mp4", h264, "-display_rotation 90");
    add("mirrored.mov", h264, "-display_hflip");
    add("wide-pixels.mp4", h264 + " -vf setsar=32/27");
    add("odd.webm", "-c:v libvpx-vp9 -deadline realtime -crf 16 -pix_fmt yuv420p -vf crop=93:61:0:0");
    add("full-range-601.mkv", h264 + " -color_range pc -colorspace smpte170m");
    add("hdr.mp4", hevc +
                       ":max-cll=1000,400 -pix_fmt yuv420p10le -colorspace bt2020nc "
                       "-vf setparams=color_trc=smpte2084:color_primaries=bt2020");
    add("alpha.mov", "-c:v prores -profile:v 4 -pix_fmt yuva444p10le");
    add("grey.mkv", "-c:v ffv1 -pix_fmt gray");
    add("interlaced.mpg", "-c:v mpeg2video -q:v 2 -bf 2 -flags +ildct+ilme -vf setfield=bff");
    add("av1.mp4", "-c:v libaom-av1 -usage realtime -cpu-used 8 -crf 16 -pix_fmt yuv420p");
    add("mpeg4.avi", "-c:v mpeg4 -q:v 2");
    add("one-frame.mp4", h264 + " -vf trim=end_frame=1");
    add("100%d take:2 海.mp4", h264);
  }

  void the_picture_keeps_its_times_format_and_tags() {
    QFETCH(QString, options);
    QFETCH(QString, remux);
    const Folder folder;
    const std::string name = QTest::currentDataTag();
    auto source = write_clip(folder / name, {.options = options});
    if (!remux.isEmpty()) {
      ffmpeg(words(remux) << "-i" << text_of(source) << "-c" << "copy" << text_of(folder / ("2-" + name)));
      source = folder / ("2-" + name);
    }
    const Probe before(source);
    for (const bool lossless : {false, true}) {
      const auto output = folder / (lossless ? "out.mkv" : "out-" + name);
      // ProRes 4444 is read with 12 bits and written with 10, which has to be said.
      QVERIFY(export_painting(source, {.output = output, .lossless = lossless}).notes.size() ==
              (name == "alpha.mov" && !lossless ? 1 : 0));
      const Probe after(output);
      QCOMPARE(looks_of(after), looks_of(before));
      QCOMPARE(after.video()["codec_name"], lossless ? "ffv1" : before.video()["codec_name"].toString());
      compare_frames(source, output, lossless);
    }
  }

  void a_container_without_rotation_gets_upright_samples() {
    const Folder folder;
    ffmpeg(words("-display_rotation 270 -i")
           << text_of(write_clip(folder / "a.mp4")) << "-c" << "copy" << text_of(folder / "b.mp4"));
    const ExportReport report = export_painting(folder / "b.mp4", {.output = folder / "out.ts"});
    QVERIFY(report.notes.at(0).ends_with("the picture is stored upright"));
    QCOMPARE(Probe(folder / "out.ts").video()["width"], 64);
    compare_frames(folder / "b.mp4", folder / "out.ts", false);
  }

  void every_named_codec_is_written_data() {
    QTest::addColumn<int>("codec");
    QTest::newRow("h264.mkv") << static_cast<int>(VideoCodec::h264);
    QTest::newRow("hevc.mp4") << static_cast<int>(VideoCodec::hevc);
    QTest::newRow("av1.webm") << static_cast<int>(VideoCodec::av1);
    QTest::newRow("vp9.mp4") << static_cast<int>(VideoCodec::vp9);
    QTest::newRow("prores.mov") << static_cast<int>(VideoCodec::prores);
  }

  void every_named_codec_is_written() {
    QFETCH(int, codec);
    const Folder folder;
    const auto source = write_clip(folder / "a.mp4");
    const auto output = folder / QTest::currentDataTag();
    export_painting(source, {.output = output, .codec = static_cast<VideoCodec>(codec), .segment_frames = 6});
    QCOMPARE(Probe(output).video()["codec_name"].toString(), text_of(output.stem()));
    compare_frames(source, output, false);
  }

  void the_size_follows_the_source() {
    const Folder folder;
    const auto grainy = [](int frame) {
      cv::Mat3b grain(144, 192);
      cv::RNG(frame + 1).fill(grain, cv::RNG::UNIFORM, 0, 40);
      return cv::Mat3b(drifting_waves(grain.size(), frame) + grain);
    };
    for (const char* crf : {"15", "22"}) {
      const auto source = write_clip(folder / "a.mp4", {{192, 144}, 24, grainy, h264 + " -crf " + crf});
      const auto share = [&](bool smaller) {
        export_painting(source, {.output = folder / "b.mp4", .overwrite = true, .smaller = smaller});
        return static_cast<double>(file_size(folder / "b.mp4")) / static_cast<double>(file_size(source));
      };
      QCOMPARE_LT(std::abs(share(false) - 1.1), 0.35);
      QCOMPARE_LT(share(true), 0.7);
    }
  }

  void sequences_keep_their_numbers_and_depth() {
    const Folder folder;
    std::filesystem::create_directory(folder / "in 100%");
    write_clip(folder / "in 100%%/shot_%04d.png",
               {.frames = 4, .options = "-start_number 998 -pix_fmt rgb48be"});
    export_painting(folder / "in 100%", {.output = folder / "out/clean_%04d.png"});
    QCOMPARE(folder.entries(), QStringList({"in 100%", "out"}));
    QCOMPARE(Probe(folder / "out/clean_1001.png").video()["pix_fmt"], "rgb48be");
    compare_frames(folder / "in 100%", folder / "out", true);

    export_painting(folder / "in 100%", {.output = folder / "cut/%04d.tif", .trim = FrameRange{1, 2}});
    QCOMPARE(QDir(text_of(folder / "cut")).entryList(QDir::Files), words("0999.tif 1000.tif"));
    export_painting(folder / "in 100%", {.output = folder / "film.mp4"});
    QCOMPARE(Probe(folder / "film.mp4").video()["pix_fmt"], "yuv420p10le");
    compare_frames(folder / "in 100%", folder / "film.mp4", false);
  }

  void light_above_white_survives_in_half_floats() {
    const Folder folder;
    const auto source = write_clip(folder / "a.exr",
                                   {.frames = 1, .options = "-vf format=gbrpf32le,exposure=3 -format half"});
    export_painting(source, {.output = folder / "b.exr"}, {.frames = {}});
    QVERIFY(Video::peek(folder / "b.exr").has_same_samples(Video::peek(source)));
  }

  void photos_keep_their_orientation_and_profile() {
    using namespace std::string_literals;
    const Folder folder;
    const auto source = write_clip(folder / "a.jpg", {.frames = 1, .options = "-q:v 2 -pix_fmt yuvj420p"});
    const std::string profile = "stands in for a colour profile";
    const std::string icc =
        "\xff\xe2\x00"s + static_cast<char>(16 + profile.size()) + "ICC_PROFILE\0\1\1"s + profile;
    const std::string turn_left =
        "\xff\xe1\x00\x22"
        "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\x08\0\0\0\0\0\0\0"s;
    write_file(source, read_file(source).insert(2, turn_left + icc));
    QCOMPARE(Video::open(source)->size(), cv::Size(64, 96));
    for (const char* name : {"b.jpg", "b.png"}) {
      export_painting(source, {.output = folder / name});
      compare_frames(source, folder / name, false);
    }
    QVERIFY(read_file(folder / "b.jpg").find(icc) != std::string::npos);
    QVERIFY(read_file(folder / "b.png").find("iCCP") != std::string::npos);
  }

  void the_patch_alone_is_transparent_elsewhere() {
    const Folder folder;
    const auto source = write_clip(folder / "a.mp4", {.frames = 3, .with_sound = true});
    const ExportSettings settings = preset_settings(ExportPreset::patch_with_alpha, *Video::open(source));
    QCOMPARE(settings.output, folder / "a-patch.mov");
    export_painting(source, settings, {.frames = {1, 1}});
    QCOMPARE(Probe(settings.output).streams().size(), 1);
    QVERIFY(Painting().is_on(VideoReader(Video::open(settings.output)).read(1)));

    QByteArray alpha = ffmpeg(QStringList{"-i", text_of(settings.output)} +
                              words("-vf format=rgba,alphaextract -f rawvideo -"));
    cv::Mat1b expected(3 * 64, 96, uchar{0});
    expected(Painting().area + cv::Point(0, 64)).setTo(255);
    QCOMPARE(alpha.size(), expected.total());
    QCOMPARE_LE(cv::norm(cv::Mat(expected.size(), CV_8U, alpha.data()), expected, cv::NORM_INF), 1);
  }

  void what_cannot_work_is_refused_before_rendering() {
    const Folder folder;
    const auto source = write_clip(
        folder / "a.mp4", {.options = h264 + " -vf settb=1/1000,setpts=N*40+N*N -enc_time_base 1/1000"});
    const auto refused = [&](const ExportSettings& settings, const char* cause) {
      const QString message = refusal(source, settings);
      QVERIFY2(message.startsWith(text_of(folder.path())) && message.contains(cause),
               qPrintable(message + " / " + cause));
    };
    refused({.output = folder / "b.xyz"}, ".mp4 .mov");
    refused({.output = folder / "b.mp4", .codec = VideoCodec::prores}, "cannot hold prores");
    refused({.output = folder / "b.avi"}, "uneven frame times");
    refused({.output = folder / "b.png"}, "%05d");
    refused({.output = folder / "b%d.jpg", .lossless = true}, "cannot be lossless");
    refused({.output = folder / "b.mp4", .patch_only = true}, "alpha");
    refused({.output = folder / "b.mp4", .crf = 52}, "between 0 and 51");
    refused({.output = folder / "b.mp4", .preset = "quick"}, "quick");
    refused({.output = folder / "b.mp4", .trim = FrameRange{3, 12}}, "0:11");
    refused({.output = folder / "none/b.mp4"}, "folder does not exist");
    refused({.output = source, .overwrite = true}, "same file");
    QCOMPARE(folder.entries(), words("a.mp4"));
  }
};

const bool registered = add_test<FaithfulExportTest>();

}  // namespace revisage

#include "faithful_export_test.moc"
