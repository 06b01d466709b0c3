#include <QTest>

#include "core/base/atomic_file.h"
#include "core/media/audio_reader.h"
#include "tests/media/exporting.h"
#include "tests/support/test_registry.h"

namespace revisage {
using namespace testing;

namespace {

/// One second with two sound tracks, two subtitles, two chapters and cover art.
std::filesystem::path write_rich_clip(const Folder& folder, const std::string& extension) {
  write_file(folder / "cues.srt",
             "1\n00:00:00,100 --> 00:00:00,300\nein\n\n2\n00:00:00,500 --> 00:00:00,900\nzwei\n");
  write_file(folder / "chapters.txt",
             ";FFMETADATA1\ntitle=Film\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=3\ntitle=One\n"
             "[CHAPTER]\nTIMEBASE=1/10\nSTART=3\nEND=10\ntitle=Two\n");
  const QString cover =
      text_of(write_clip(folder / "cover.jpg", {.size = {128, 128}, .frames = 1, .options = ""}));
  const bool is_mp4 = extension == ".mp4";
  const QString options = "-i " + text_of(folder / "cues.srt") + " -i " + text_of(folder / "chapters.txt") +
                          (is_mp4 ? " -i " + cover : "") +
                          " -map 0 -map 1 -map 1 -map 2 -map_metadata 3 -map_chapters 3 " +
                          "-c:v:0 libx264 -pix_fmt:v:0 yuv420p -c:a:0 aac -c:a:1 ac3 -metadata:s:a:1 "
                          "language=fra -metadata:s:s language=deu " +
                          (is_mp4 ? "-c:s mov_text -map 4 -c:v:1 copy -disposition:v:1 attached_pic"
                                  : "-c:s srt -attach " + cover + " -metadata:s:t mimetype=image/jpeg");
  return write_clip(folder / ("rich" + extension), {.frames = 25, .options = options, .with_sound = true});
}

QList<QJsonObject> of_type(const Probe& file, const QString& type) {
  QList<QJsonObject> streams = file.streams();
  streams.removeIf([&](const QJsonObject& stream) { return stream["codec_type"] != type; });
  return streams;
}

QString cues_of(const std::filesystem::path& path) {
  return QString(ffmpeg({"-copyts", "-i", text_of(path), "-map", "0:s", "-f", "srt", "-"}))
      .remove(QRegularExpression("<.*?>"));
}

double first_frame_time(const std::filesystem::path& path) {
  const Probe file(path);
  double start = 1e9;
  for (const QString& time : column(file.streams(), "start_time")) start = std::min(start, time.toDouble());
  return file.video()["start_time"].toString().toDouble() - start;
}

/// The sound from the time of `frame` on.
std::vector<float> sound_from(const std::filesystem::path& path, int frame) {
  std::vector<float> sound = sound_of(path);
  sound.erase(sound.begin(), sound.begin() + qRound((first_frame_time(path) + frame / 25.0) * 8000));
  return sound;
}

}  // namespace

class TracksTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void every_track_chapter_and_cover_is_kept_data() {
    QTest::addColumn<QString>("from");
    QTest::addColumn<QString>("to");
    for (const char* from : {".mp4", ".mkv"}) {
      for (const char* to : {".mp4", ".mkv"}) QTest::addRow("%s to %s", from, to) << from << to;
    }
  }

  void every_track_chapter_and_cover_is_kept() {
    QFETCH(QString, from);
    QFETCH(QString, to);
    const Folder folder;
    const auto source = write_rich_clip(folder, from.toStdString());
    const auto output = folder / ("out" + to.toStdString());
    const ExportReport report = export_painting(source, {.output = output});
    QCOMPARE(report.notes.size(), from == to ? 0 : 1);

    const Probe before(source);
    const Probe after(output);
    QCOMPARE(column(of_type(after, "audio"), "codec_name"), words("aac ac3"));
    for (int i = 0; i < 2; ++i) {
      QCOMPARE(column(after.packets(of_type(after, "audio")[i]), "data_hash"),
               column(before.packets(of_type(before, "audio")[i]), "data_hash"));
    }
    QCOMPARE(column(of_type(after, "audio"), "tags/language")[1], "fra");
    QCOMPARE(column(of_type(after, "subtitle"), "tags/language"), words("deu"));
    QCOMPARE(cues_of(output), cues_of(source));
    QCOMPARE(column(after.chapters(), "tags/title"), words("One Two"));
    QCOMPARE(column(after.chapters(), "start_time"), words("0.000000 0.300000"));
    QCOMPARE(column(of_type(after, "video"), "disposition/attached_pic"), words("0 1"));
    QCOMPARE(after.video()["start_time"], before.video()["start_time"]);
  }

  void a_trim_cuts_subtitles_and_chapters() {
    const Folder folder;
    export_painting(write_rich_clip(folder, ".mkv"),
                    {.output = folder / "out.mp4", .trim = FrameRange{10, 19}});
    QCOMPARE(cues_of(folder / "out.mp4").simplified(), "1 00:00:00,100 --> 00:00:00,400 zwei");
    const Probe after(folder / "out.mp4");
    QCOMPARE(column(after.chapters(), "tags/title"), words("Two"));
    QCOMPARE(column(after.chapters(), "end_time"), words("0.400000"));
  }

  void a_trim_moves_the_timecode_on() {
    const Folder folder;
    const auto source = write_clip(folder / "a.mov", {.options = "-c:v prores -timecode 01:02:03:20"});
    export_painting(source, {.output = folder / "b.mov", .trim = FrameRange{7, 11}});
    QCOMPARE(column({Probe(folder / "b.mov").video()}, "tags/timecode"), words("01:02:04:02"));
  }

  void sound_stays_in_sync_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("codec");
    QTest::addColumn<QString>("output");
    QTest::addColumn<QString>("becomes");
    const auto add = [](const char* source, const char* codec, const char* output, const char* becomes) {
      QTest::addRow("%s in %s to %s", codec, source, output) << source << codec << output << becomes;
    };
    add("a.mp4", "aac", "b.mp4", "aac");
    add("a.mp4", "aac", "b.mkv", "aac");
    add("a.mp4", "aac", "b.webm", "opus");
    add("a.ts", "aac", "b.mp4", "aac");
    add("a.mkv", "libopus", "b.mkv", "opus");
    add("a.mov", "pcm_s24le -ar 44100", "b.mp4", "aac");
    add("a.mov", "pcm_s16le", "b.mov", "pcm_s16le");
  }

  void sound_stays_in_sync() {
    QFETCH(QString, source);
    QFETCH(QString, codec);
    QFETCH(QString, output);
    QFETCH(QString, becomes);
    const Folder folder;
    const auto input =
        write_clip(folder / source.toStdString(),
                   {.frames = 30, .options = ordinary_h264 + (" -c:a " + codec), .with_sound = true});
    const auto result = folder / output.toStdString();
    for (const FrameRange frames : {FrameRange{0, 29}, FrameRange{7, 21}}) {
      export_painting(input, {.output = result, .trim = frames, .overwrite = true, .preset = "ultrafast"});
      QCOMPARE(column(of_type(Probe(result), "audio"), "codec_name"), words(becomes));
      const std::vector<float> sound = sound_from(result, 0);
      QCOMPARE_LE(std::abs(sound_lag(sound_from(input, frames.first), sound)), 8);
      QCOMPARE_LT(std::abs(static_cast<double>(sound.size()) / 8000 - frames.size() / 25.0), 0.03);
    }
  }

  void joined_recordings_play_on_in_sync() {
    const Folder folder;
    const std::string part = read_file(
        write_clip(folder / "part.ts",
                   {.frames = 24, .options = QString(ordinary_h264) + " -c:a mp2", .with_sound = true}));
    write_file(folder / "both.ts", part + part);
    QCOMPARE(export_painting(folder / "both.ts", {.output = folder / "out.mkv"}).encoded_frames, 48);
    const auto video = Video::open(folder / "out.mkv");
    const std::vector<float> sound = sound_from(folder / "out.mkv", 0);
    QCOMPARE_LT(std::abs(video->time_of(24) - 0.96), 0.03);
    const std::vector second_half(sound.begin() + qRound(video->time_of(24) * 8000), sound.end());
    QCOMPARE_LE(std::abs(sound_lag(sound_from(folder / "part.ts", 0), second_half)), 8);
  }

  void subtitles_with_no_place_to_go_are_refused() {
    const Folder folder;
    QVERIFY(refusal(write_rich_clip(folder, ".mkv"), {.output = folder / "out.ts"})
                .contains("Subtitles 1 (subrip, deu)"));
  }

  void playback_gets_the_sound_of_any_moment() {
    const Folder folder;
    for (const char* name : {"a.mp4", "a.mkv", "a.ts"}) {
      const auto path = write_clip(
          folder / name, {.frames = 50, .options = QString(ordinary_h264) + " -c:a aac", .with_sound = true});
      AudioReader reader(*Video::open(path), 8000, 1);
      QCOMPARE_LE(std::abs(sound_lag(sound_from(path, 0), reader.read(2000))), 8);
      for (const int frame : {40, 3, 22}) {
        reader.seek(frame / 25.0);
        const std::vector<float> sound = reader.read(2000);
        QCOMPARE_LE(std::abs(sound_lag(sound_from(path, frame), sound)), 8);
        QCOMPARE_GT(std::ranges::max(sound), 0.25F);
      }
      reader.seek(5);
      QCOMPARE(reader.read(100), std::vector<float>(100));
    }
  }
};

const bool registered = add_test<TracksTest>();

}  // namespace revisage

#include "tracks_test.moc"
