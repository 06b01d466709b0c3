#include "tests/media/exporting.h"

#include <QJsonDocument>

namespace revisage::testing {
namespace {

QList<QJsonObject> objects(const QJsonValue& array) {
  QList<QJsonObject> list;
  for (const auto& value : array.toArray()) list << value.toObject();
  return list;
}

}  // namespace

std::vector<Patch> Painting::patches(int frame) const {
  if (!frames.contains(frame)) return {};
  return {{area, cv::Mat3f(area.size(), colour), cv::Mat1f(area.size(), 1.0F)}};
}

bool Painting::is_on(const VideoFrame& frame) const {
  const cv::Scalar mean = cv::mean(frame.colour(area + cv::Point(4, 4) - cv::Size(8, 8)));
  const bool grey = std::abs(mean[0] - mean[2]) < 1e-4;
  const cv::Vec3f expected = grey ? cv::Vec3f::all(colour.dot({0.299F, 0.587F, 0.114F})) : colour;
  return cv::norm(cv::Vec3f(cv::Vec3d(mean.val)), expected, cv::NORM_INF) < 0.04;
}

ExportPlan plan_painting(const std::filesystem::path& source, const ExportSettings& settings,
                         const Painting& painting) {
  return plan_output(Video::open(source), settings,
                     [&](int frame) { return painting.frames.contains(frame); });
}

ExportReport export_painting(const std::filesystem::path& source, const ExportSettings& settings,
                             const Painting& painting, const Task& task, const std::filesystem::path& cache) {
  const Folder own_cache;
  const ExportPlan plan = plan_painting(source, settings, painting);
  VideoWriter writer(plan, cache.empty() ? own_cache.path() : cache, Hash().add(painting.area.x), task);
  std::vector<int> needed;
  for (const FrameRange range : writer.frames_needed()) {
    for (int frame = range.first; frame <= range.last; ++frame) needed.push_back(frame);
  }
  VideoReader reader(plan.video);
  std::size_t next = 0;
  const auto paint = [&] {
    const int number = needed.at(next++);
    const VideoFrame frame = reader.read(number);
    return settings.patch_only ? frame.overlay_of(painting.patches(number))
                               : frame.patched(painting.patches(number));
  };
  return writer.write(paint, task);
}

QString refusal(const std::filesystem::path& source, const ExportSettings& settings) {
  try {
    plan_painting(source, settings);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

Probe::Probe(const std::filesystem::path& path) {
  const QStringList options =
      words("-of json -show_streams -show_chapters -show_packets -show_frames -show_data_hash crc32");
  all_ = QJsonDocument::fromJson(ffprobe(options + QStringList{"file:" + text_of(path)})).object();
}

QList<QJsonObject> Probe::streams() const {
  return objects(all_["streams"]);
}

QList<QJsonObject> Probe::chapters() const {
  return objects(all_["chapters"]);
}

QJsonObject Probe::video() const {
  return streams().value(column(streams(), "codec_type").indexOf("video"));
}

QList<QJsonObject> Probe::entries(const QString& kind, const QJsonObject& stream) const {
  QList<QJsonObject> list = objects(all_["packets_and_frames"]);
  list.removeIf(
      [&](const QJsonObject& e) { return e["type"] != kind || e["stream_index"] != stream["index"]; });
  return list;
}

QStringList column(const QList<QJsonObject>& entries, const QString& key) {
  QStringList values;
  for (const QJsonObject& entry : entries) {
    QJsonValue value = entry;
    for (const QString& part : key.split('/')) value = value.toObject().value(part);
    values << value.toVariant().toString();
  }
  return values;
}

QStringList frame_checksums(const std::filesystem::path& path) {
  const QByteArray table =
      ffmpeg(words("-xerror -err_detect explode -i")
             << text_of(path) << words("-map 0:v:0 -fps_mode passthrough -f framecrc -"));
  QStringList checksums;
  for (const QString& line : QString(table).split('\n', Qt::SkipEmptyParts)) {
    if (!line.startsWith('#')) checksums << line.split(',')[5];
  }
  return checksums;
}

std::vector<float> sound_of(const std::filesystem::path& path) {
  const QByteArray bytes =
      ffmpeg(QStringList{"-i", text_of(path)} +
             words("-map 0:a:0 -af aresample=8000:first_pts=0:min_hard_comp=0.001 -ac 1 -f f32le -"));
  const auto* samples = reinterpret_cast<const float*>(bytes.data());
  return {samples, samples + bytes.size() / sizeof(float)};
}

int sound_lag(const std::vector<float>& a, const std::vector<float>& b) {
  constexpr int reach = 800;
  std::vector<double> match(2 * reach + 1);
  for (int lag = -reach; lag <= reach; ++lag) {
    for (int i = std::max(0, -lag); i < std::min<int>(std::ssize(a), std::ssize(b) - lag); ++i) {
      match[lag + reach] += a[i] * b[i + lag];
    }
  }
  return static_cast<int>(std::ranges::max_element(match) - match.begin()) - reach;
}

}  // namespace revisage::testing
