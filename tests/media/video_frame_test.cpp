#include "core/media/video_frame.h"

#include <QTest>

#include <opencv2/imgproc.hpp>

#include "core/media/video.h"
#include "tests/support/clips.h"
#include "tests/support/test_registry.h"

namespace revisage {
using namespace testing;

namespace {

VideoFrame first_frame(const std::filesystem::path& path) {
  return VideoReader(Video::open(path)).read(0);
}

cv::Mat3f whole(const VideoFrame& frame) {
  return frame.colour({{}, frame.size()});
}

cv::Mat3f unit(const cv::Mat3b& picture) {
  cv::Mat3f result;
  picture.convertTo(result, CV_32F, 1.0 / 255);
  return result;
}

cv::Rect random_area(cv::RNG& random, cv::Size size) {
  const cv::Point corner(random.uniform(0, size.width), random.uniform(0, size.height));
  return cv::Rect(corner, cv::Size(random.uniform(1, 40), random.uniform(1, 40))) & cv::Rect({}, size);
}

Patch opaque_patch(const cv::Mat3f& picture, cv::Rect area) {
  return {area, picture(area).clone(), cv::Mat1f(area.size(), 1.0F)};
}

}  // namespace

class VideoFrameTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void colours_are_read_and_patched_in_any_format_data() {
    QTest::addColumn<QString>("options");
    const QString ffv1 = "-c:v ffv1 -pix_fmt ";
    QTest::newRow("420.mkv") << ffv1 + "yuv420p";
    QTest::newRow("709.mkv") << ffv1 + "yuv420p -colorspace bt709";
    QTest::newRow("full.mkv") << ffv1 + "yuv422p -color_range pc";
    QTest::newRow("2020-10bit.mkv") << ffv1 + "yuv420p10le -colorspace bt2020nc";
    QTest::newRow("alpha.mkv") << ffv1 + "yuva444p";
    QTest::newRow("fields.mkv") << ffv1 + "yuv420p -vf setfield=tff,scale=interl=1";
    QTest::newRow("rgb.png") << "";
    QTest::newRow("16bit.png") << "-pix_fmt rgb48be";
    QTest::newRow("bottom-up.avi") << "-c:v rawvideo -pix_fmt bgr24 -flipped_raw_rgb 1 -vf vflip";
  }

  void colours_are_read_and_patched_in_any_format() {
    QFETCH(QString, options);
    const Folder folder;
    const cv::Size size(76, 52);
    const VideoFrame frame = first_frame(
        write_clip(folder / QTest::currentDataTag(), {.size = size, .frames = 1, .options = options}));
    const cv::Mat3f before = whole(frame);
    QCOMPARE_GT(cv::PSNR(before, unit(drifting_waves(size, 0)), 1), 44);
    QCOMPARE_GT(cv::PSNR(unit(frame.picture(size)), before, 1), 40);

    cv::RNG random(1);
    const cv::Mat3f other = unit(drifting_waves(size, 3));
    for (int round = 0; round < 20; ++round) {
      const cv::Rect area = random_area(random, size);
      QCOMPARE(cv::norm(frame.colour(area), before(area), cv::NORM_INF), 0);
      QVERIFY(frame.patched({{opaque_patch(before, area)}}).has_same_samples(frame));

      cv::Mat3f after = whole(frame.patched({{opaque_patch(other, area)}}));
      QCOMPARE_GT(cv::PSNR(after(area), other(area), 1), 34);
      const cv::Rect reach = (area + cv::Size(12, 12) - cv::Point(6, 6)) & cv::Rect({}, size);
      before(reach).copyTo(after(reach));
      QCOMPARE(cv::norm(after, before, cv::NORM_INF), 0);
    }
    QCOMPARE(cv::norm(whole(frame), before, cv::NORM_INF), 0);
  }

  void chroma_detail_survives_a_patch() {
    const Folder folder;
    cv::Mat3b noise(64, 96);
    cv::RNG(2).fill(noise, cv::RNG::UNIFORM, 80, 170);
    const auto draw = [&](int frame) { return frame == 0 ? drifting_waves(noise.size(), 0) : noise; };
    VideoReader reader(
        Video::open(write_clip(folder / "a.mkv", {.frames = 2, .draw = draw, .options = lossless_yuv})));
    const VideoFrame smooth = reader.read(0);
    const cv::Mat3f detailed = whole(reader.read(1));
    QCOMPARE_GT(cv::PSNR(whole(smooth.patched({{opaque_patch(detailed, {0, 0, 96, 64})}})), detailed, 1), 48);
  }

  void every_turn_and_mirror_is_upright_data() {
    QTest::addColumn<QString>("display");
    for (const char* turn : {"0", "90", "180", "270"}) {
      QTest::addRow("%s", turn) << QString("-display_rotation ") + turn;
      QTest::addRow("%s mirrored", turn) << QString("-display_hflip -display_rotation ") + turn;
    }
  }

  void every_turn_and_mirror_is_upright() {
    QFETCH(QString, display);
    static const Folder folder;
    static const auto plain = write_clip(folder / "plain.mov", {.frames = 1, .options = "-c:v png"});
    const auto turned = folder / "turned.mov";
    ffmpeg(words(display) << "-y" << "-i" << text_of(plain) << "-c" << "copy" << text_of(turned));
    QByteArray shown = ffmpeg(QStringList{"-i", text_of(turned)} + words("-f rawvideo -pix_fmt rgb24 -"));

    const VideoFrame frame = first_frame(turned);
    const cv::Mat3b expected = cv::Mat(frame.size(), CV_8UC3, shown.data());
    QCOMPARE(cv::norm(frame.picture(frame.size()), expected, cv::NORM_INF), 0);
    const cv::Rect area(3, 9, 20, 11);
    QCOMPARE_LT(cv::norm(frame.colour(area), unit(expected)(area), cv::NORM_INF), 1e-6);
    const cv::Mat3f other = unit(drifting_waves(frame.size(), 7));
    const VideoFrame patched = frame.patched({{opaque_patch(other, area)}});
    QCOMPARE_LT(cv::norm(patched.colour(area), other(area), cv::NORM_INF), 1e-6);
  }

  void thumbnails_average_the_picture() {
    const Folder folder;
    const cv::Size size(320, 180);
    const VideoFrame frame = first_frame(write_clip(folder / "a.mkv", {size, 1, {}, lossless_yuv}));
    cv::Mat3b expected;
    cv::resize(drifting_waves(size, 0), expected, {32, 18}, 0, 0, cv::INTER_AREA);
    QCOMPARE_GT(cv::PSNR(frame.picture({32, 18}), expected), 42);
  }

  void hdr_is_shown_with_page_white_near_white_and_highlights_above_it() {
    const Folder folder;
    const auto draw = [](int frame) { return cv::Mat3b(64, 96, cv::Vec3b::all(frame == 0 ? 148 : 192)); };
    const QString pq =
        "-c:v ffv1 -pix_fmt yuv420p10le -vf setparams=color_trc=smpte2084:color_primaries=bt2020";
    VideoReader reader(Video::open(write_clip(folder / "a.mkv", {.frames = 2, .draw = draw, .options = pq})));
    // PQ codes 148 and 192 of 255 are 203 and 1000 cd/m2.
    QCOMPARE_LE(std::abs(reader.read(0).picture({8, 8})(4, 4)[1] - 230), 2);
    QCOMPARE_LE(std::abs(reader.read(1).picture({8, 8})(4, 4)[1] - 251), 2);
  }
};

const bool registered = add_test<VideoFrameTest>();

}  // namespace revisage

#include "video_frame_test.moc"
