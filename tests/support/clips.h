#pragma once
// Generated media for tests. The ffmpeg program writes it, so it owes nothing to the code under test.

#include <QByteArray>
#include <QStringList>
#include <QTemporaryDir>
#include <filesystem>
#include <functional>
#include <vector>

#include <opencv2/core.hpp>

namespace revisage::testing {

/// ffmpeg output options. The first keeps RGB exactly, and needs a .mkv name.
inline constexpr const char* exact_rgb = "-c:v ffv1 -pix_fmt gbrp";
inline constexpr const char* lossless_yuv = "-c:v ffv1 -pix_fmt yuv420p";
inline constexpr const char* ordinary_h264 = "-c:v libx264 -preset veryfast -crf 16 -g 12 -pix_fmt yuv420p";

/// Smooth colours that drift, so that every frame differs and none is near white or magenta.
cv::Mat3b drifting_waves(cv::Size size, int frame);

struct Clip {
  cv::Size size{96, 64};
  int frames = 12;
  /// RGB of `size` for each frame; drifting_waves() if empty.
  std::function<cv::Mat3b(int frame)> draw;
  /// Further inputs, then output options, with spaces between words. The pictures are input 0.
  QString options = ordinary_h264;
  bool with_sound = false;  ///< Adds a rising tone as input 1.
  QString rate = "25";
};

/// Returns `path`. Throws if ffmpeg fails.
std::filesystem::path write_clip(const std::filesystem::path& path, const Clip& clip = {});

/// Every frame of a video as this program decodes it: upright 8-bit RGB.
std::vector<cv::Mat3b> read_clip(const std::filesystem::path& path);

/// These return what the program wrote to stdout, and throw if it fails.
QByteArray ffmpeg(const QStringList& arguments, const QByteArray& input = {});
QByteArray ffprobe(const QStringList& arguments);

/// The models and samples that are shipped.
std::filesystem::path data_folder();

/// A temporary folder that speaks std::filesystem.
class Folder {
 public:
  std::filesystem::path path() const { return folder_.path().toStdString(); }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path() / name; }
  /// The names in it, hidden ones too, in order.
  QStringList entries() const;

 private:
  QTemporaryDir folder_;
};

inline QString text_of(const std::filesystem::path& path) {
  return QString::fromStdString(path.string());
}

inline QStringList words(const QString& text) {
  return text.split(' ', Qt::SkipEmptyParts);
}

}  // namespace revisage::testing
