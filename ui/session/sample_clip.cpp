#include "ui/session/sample_clip.h"

#include <QDir>
#include <QPainter>
#include <QPainterPath>
#include <QStandardPaths>

#include "core/media/video_writer.h"
#include "ui/common/conversions.h"

namespace revisage {
namespace {

constexpr FrameRange sample_frames{250, 393};
const cv::Rect mark_area(300, 180, 250, 64);

QDir sample_folder() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/revisage/sample";
}

/// A ring and a word, in translucent white.
Patch watermark() {
  QImage coverage(mark_area.width, mark_area.height, QImage::Format_Grayscale8);
  coverage.fill(0);
  QPainter painter(&coverage);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(Qt::white, 5));
  painter.drawEllipse(QPointF(30, 32), 22, 22);
  QFont font;
  font.setBold(true);
  QPainterPath word;
  word.addText(0, 0, font, "SAMPLE");
  const QRectF drawn = word.boundingRect();
  word =
      QTransform::fromScale(180 / drawn.width(), 32 / drawn.height()).map(word.translated(-drawn.topLeft()));
  word.translate(64, 16);
  word.addPolygon(QPolygonF({{23, 20}, {43, 32}, {23, 44}}));
  painter.fillPath(word, Qt::white);
  painter.end();

  Patch patch{.area = mark_area, .colour = cv::Mat3f(mark_area.size(), cv::Vec3f::ones())};
  cv::Mat1b(mark_area.height, mark_area.width, coverage.bits(), coverage.bytesPerLine())
      .convertTo(patch.opacity, CV_32F, 0.55 / 255);
  return patch;
}

}  // namespace

std::filesystem::path make_sample_clip(const Resources& resources, const Task& task) {
  const QString file = sample_folder().filePath("Sample.mp4");
  if (QFile::exists(file)) return to_path(file);
  sample_folder().mkpath(".");
  const auto video = Video::open(resources.data_folder / "samples" / "WolfgangLanger_Pexels.mp4", task);
  const ExportSettings settings{.output = to_path(file),
                                .trim = sample_frames,
                                .overwrite = true,
                                .codec = VideoCodec::h264,
                                .crf = 16,
                                .preset = "veryfast"};
  write_patched(video, settings, [patch = watermark()](int, const VideoFrame&) { return patch; }, task);
  return settings.output;
}

std::filesystem::path suggested_file(const std::filesystem::path& beside_video) {
  if (QDir(to_qt(beside_video.parent_path())) != sample_folder()) return beside_video;
  const QString videos = QStandardPaths::writableLocation(QStandardPaths::MoviesLocation);
  return to_path(QDir(videos).exists() ? videos : QDir::homePath()) / beside_video.filename();
}

}  // namespace revisage
