#include "tests/support/clips.h"

#include <QCoreApplication>
#include <QDir>
#include <QProcess>
#include <cmath>
#include <stdexcept>

#include "core/media/video.h"

namespace revisage::testing {
namespace {

QByteArray run_tool(const QString& program, const QStringList& arguments, const QByteArray& input) {
  QProcess process;
  process.start(program, QStringList{"-v", "error"} + arguments);
  process.write(input);
  process.closeWriteChannel();
  if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit ||
      process.exitCode() != 0) {
    throw std::runtime_error((program + " failed: " + process.readAllStandardError()).toStdString());
  }
  return process.readAllStandardOutput();
}

}  // namespace

cv::Mat3b drifting_waves(cv::Size size, int frame) {
  cv::Mat3b picture(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      picture(y, x) = cv::Vec3d(95 + 60 * std::sin((x + 2 * frame) / 11.0 + y / 29.0),
                                135 + 45 * std::cos((y - frame) / 9.0 + x / 37.0),
                                90 + 55 * std::sin((x - y + 3 * frame) / 19.0));
    }
  }
  return picture;
}

std::filesystem::path write_clip(const std::filesystem::path& path, const Clip& clip) {
  QByteArray pixels;
  for (int frame = 0; frame < clip.frames; ++frame) {
    const cv::Mat3b picture = clip.draw ? clip.draw(frame).clone() : drifting_waves(clip.size, frame);
    CV_Assert(picture.size() == clip.size);
    pixels.append(picture.ptr<char>(), qsizetype{3} * picture.rows * picture.cols);
  }
  QStringList arguments = words(QString("-y -f rawvideo -pix_fmt rgb24 -s %1x%2 -framerate %3 -i -")
                                    .arg(clip.size.width)
                                    .arg(clip.size.height)
                                    .arg(clip.rate));
  if (clip.with_sound) {
    arguments += words(QString("-f lavfi -i aevalsrc=0.3*sin(2*PI*(250+300*t)*t):c=stereo:s=48000:d=%1")
                           .arg(clip.frames / 25.0));
  }
  arguments += words(clip.options + " -fps_mode passthrough -threads 1 -sws_flags bicubic+accurate_rnd");
  ffmpeg(arguments << "file:" + text_of(path), pixels);
  return path;
}

std::vector<cv::Mat3b> read_clip(const std::filesystem::path& path) {
  const auto video = Video::open(path);
  VideoReader reader(video);
  std::vector<cv::Mat3b> frames(video->frame_count());
  for (int frame = 0; frame < video->frame_count(); ++frame) {
    reader.read(frame).colour({{}, video->size()}).convertTo(frames[frame], CV_8U, 255);
  }
  return frames;
}

QByteArray ffmpeg(const QStringList& arguments, const QByteArray& input) {
  return run_tool(FFMPEG_PROGRAM, arguments, input);
}

QByteArray ffprobe(const QStringList& arguments) {
  return run_tool(FFPROBE_PROGRAM, arguments, {});
}

std::filesystem::path data_folder() {
  return std::filesystem::path(QCoreApplication::applicationDirPath().toStdString()).parent_path() /
         "share/revisage";
}

QStringList Folder::entries() const {
  return QDir(folder_.path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot, QDir::Name);
}

}  // namespace revisage::testing
