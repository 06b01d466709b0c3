#pragma once
// Exports with a fill that is known, a flat colour, and what ffprobe says about the results.

#include <QJsonArray>
#include <QJsonObject>

#include "core/media/video_writer.h"
#include "tests/support/clips.h"

namespace revisage::testing {

/// Paints `area` of `frames`, as a removal would.
struct Painting {
  FrameRange frames{0, 1'000'000};
  cv::Rect area{10, 8, 24, 16};

  static inline const cv::Vec3f colour{0.8F, 0.3F, 0.2F};

  std::vector<Patch> patches(int frame) const;
  bool is_on(const VideoFrame& frame) const;
};

ExportPlan plan_painting(const std::filesystem::path& source, const ExportSettings& settings,
                         const Painting& painting = {});

/// The cache is a folder of its own unless one is given.
ExportReport export_painting(const std::filesystem::path& source, const ExportSettings& settings,
                             const Painting& painting = {}, const Task& task = {},
                             const std::filesystem::path& cache = {});

/// What an export is refused with, or "".
QString refusal(const std::filesystem::path& source, const ExportSettings& settings);

/// Streams, chapters, packets with their hashes, and frames, as ffprobe finds them.
class Probe {
 public:
  explicit Probe(const std::filesystem::path& path);

  QList<QJsonObject> streams() const;
  QList<QJsonObject> chapters() const;
  QJsonObject video() const;
  QList<QJsonObject> packets(const QJsonObject& stream) const { return entries("packet", stream); }
  QList<QJsonObject> frames(const QJsonObject& stream) const { return entries("frame", stream); }

 private:
  QList<QJsonObject> entries(const QString& kind, const QJsonObject& stream) const;

  QJsonObject all_;
};

/// The value of `key` in each entry, as text. "tags/title" looks inside "tags".
QStringList column(const QList<QJsonObject>& entries, const QString& key);

/// ffmpeg's checksum of each decoded frame. Throws if anything does not decode cleanly.
QStringList frame_checksums(const std::filesystem::path& path);

/// One channel of the first sound track at 8000 Hz, from the time of the file's start.
std::vector<float> sound_of(const std::filesystem::path& path);

/// How many samples later `b` is than `a`, within 100 ms.
int sound_lag(const std::vector<float>& a, const std::vector<float>& b);

}  // namespace revisage::testing
