#include <QTest>
#include <algorithm>
#include <numeric>
#include <random>

#include "core/base/atomic_file.h"
#include "core/media/video.h"
#include "tests/support/clips.h"
#include "tests/support/test_registry.h"

namespace revisage {
using namespace testing;

namespace {

std::vector<VideoFrame> read_in_order(const std::shared_ptr<const Video>& video) {
  VideoReader reader(video);
  std::vector<VideoFrame> frames(video->frame_count());
  for (int i = 0; i < video->frame_count(); ++i) frames[i] = reader.read(i);
  return frames;
}

/// Which of the drawn frames this one looks most like.
int drawn_number(const VideoFrame& frame, int count) {
  const cv::Mat3b picture = frame.picture(frame.size());
  std::vector<double> distances(count);
  for (int i = 0; i < count; ++i) distances[i] = cv::norm(picture, drifting_waves(frame.size(), i));
  return static_cast<int>(std::ranges::min_element(distances) - distances.begin());
}

QString failure_to_open(const std::filesystem::path& path) {
  try {
    Video::open(path);
  } catch (const Error& error) {
    return error.what();
  }
  return "it opened";
}

}  // namespace

class VideoReaderTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void any_order_gives_the_frames_of_sequential_decoding_data() {
    QTest::addColumn<QString>("options");
    const QString h264 = ordinary_h264;
    const QString open_gop = h264 + " -x264-params open-gop=1:b-adapt=0:scenecut=0:keyint=10";
    QTest::newRow("closed.mp4") << h264;
    QTest::newRow("open.mp4") << open_gop;
    QTest::newRow("open.mkv") << open_gop;
    QTest::newRow("open.ts") << open_gop;
    QTest::newRow("fragments.mp4") << h264 + " -movflags frag_keyframe+dash+global_sidx";
    QTest::newRow("unstamped.avi") << h264;
    QTest::newRow("raw.h264") << h264;
    QTest::newRow("stamped-in-decoding-order.mp4") << h264 + " -x264-params b-adapt=0 -bsf:v setts=ts=N";
    QTest::newRow("refresh.mkv") << h264 + " -x264-params intra-refresh=1";
    QTest::newRow("hevc.mp4") << "-c:v libx265 -preset ultrafast -crf 16 -g 10 -pix_fmt yuv420p10le "
                                 "-x265-params log-level=none:pools=none";
    QTest::newRow("mpeg2.mpg") << "-c:v mpeg2video -q:v 2 -bf 2 -g 9";
    QTest::newRow("vp9.webm") << "-c:v libvpx-vp9 -deadline realtime -g 10 -pix_fmt yuv420p";
    QTest::newRow("%03d.png") << "-start_number 98";
  }

  void any_order_gives_the_frames_of_sequential_decoding() {
    QFETCH(QString, options);
    constexpr int count = 34;
    const Folder folder;
    const auto video =
        Video::open(write_clip(folder / QTest::currentDataTag(), {.frames = count, .options = options}));
    QCOMPARE(video->frame_count(), count);
    const std::vector<VideoFrame> frames = read_in_order(video);
    for (int i = 0; i < count; ++i) {
      QCOMPARE(drawn_number(frames[i], count), i);
      QVERIFY(!frames[i].damaged());
    }
    QVERIFY(std::abs(video->time_of(count) - count / 25.0) < 0.002);

    std::vector<int> order(count);
    std::iota(order.rbegin(), order.rend(), 0);
    VideoReader reader(video);
    for (int round = 0; round < 3; ++round) {
      for (const int i : order)
        QVERIFY2(reader.read(i).has_same_samples(frames[i]), qPrintable(QString::number(i)));
      std::ranges::shuffle(order, std::mt19937(round));
    }
  }

  void frames_cut_off_by_an_edit_list_are_not_counted() {
    const Folder folder;
    const auto whole = write_clip(folder / "whole.mp4", {.frames = 20});
    ffmpeg({"-ss", "0.2", "-i", text_of(whole), "-c", "copy", text_of(folder / "cut.mp4")});
    const auto video = Video::open(folder / "cut.mp4");
    QCOMPARE(video->frame_count(), 15);
    VideoReader reader(video);
    QCOMPARE(drawn_number(reader.read(14), 20), 19);
    QCOMPARE(drawn_number(reader.read(0), 20), 5);
    QCOMPARE(drawn_number(Video::peek(video->path()), 20), 5);
  }

  void variable_frame_times_are_kept() {
    const Folder folder;
    const QString uneven = " -vf settb=1/1000,setpts=N*40+N*N -enc_time_base 1/1000";
    const auto video = Video::open(write_clip(folder / "a.mp4", {.options = ordinary_h264 + uneven}));
    for (int i = 0; i < 12; ++i) {
      QCOMPARE(qRound(video->time_of(i) * 1000), i * 40 + i * i);
      QCOMPARE(video->frame_at(video->time_of(i) + 0.039), i);
    }
    QCOMPARE(video->frame_at(-1), 0);
    QCOMPARE(video->frame_at(99), 11);
  }

  void a_lost_frame_repeats_the_one_before_and_says_so() {
    const Folder folder;
    const auto path = write_clip(folder / "a.mov", {.options = "-c:v png"});
    std::string bytes = read_file(path);
    std::size_t signature = 0;
    for (int i = 0; i <= 5; ++i) signature = bytes.find("\x89PNG", signature + 1);
    write_file(path, bytes.replace(signature, 40, 40, 'x'));

    const auto video = Video::open(path);
    const std::vector<VideoFrame> frames = read_in_order(video);
    QCOMPARE(frames.size(), 12);
    for (int i = 0; i < 12; ++i) {
      QCOMPARE(frames[i].damaged(), i == 5);
      QCOMPARE(drawn_number(frames[i], 12), i == 5 ? 4 : i);
    }
    QVERIFY(VideoReader(video).read(5).has_same_samples(frames[4]));
  }

  void truncated_files_are_refused_data() {
    QTest::addColumn<QString>("options");
    QTest::newRow("index-last.mp4") << ordinary_h264;
    QTest::newRow("index-first.mp4") << QString(ordinary_h264) + " -movflags faststart";
    QTest::newRow("a.mkv") << lossless_yuv;
    QTest::newRow("a.avi") << lossless_yuv;
  }

  void truncated_files_are_refused() {
    QFETCH(QString, options);
    const Folder folder;
    const auto path = write_clip(folder / QTest::currentDataTag(), {.frames = 30, .options = options});
    std::filesystem::resize_file(path, std::filesystem::file_size(path) * 6 / 10);
    QVERIFY2(failure_to_open(path).contains("truncated"), qPrintable(failure_to_open(path)));
  }

  void a_gap_in_a_sequence_is_named() {
    const Folder folder;
    write_clip(folder / "a%02d.png", {.frames = 4, .options = ""});
    QCOMPARE(Video::open(folder.path())->frame_count(), 4);
    std::filesystem::remove(folder / "a03.png");
    QVERIFY(failure_to_open(folder.path()).endsWith("a03.png: is missing from the sequence"));
  }
};

const bool registered = add_test<VideoReaderTest>();

}  // namespace revisage

#include "video_reader_test.moc"
