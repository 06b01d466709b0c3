#include "core/media/video.h"

#include <algorithm>
#include <array>
#include <format>
#include <fstream>
#include <ranges>

#include "core/base/hash.h"
#include "core/base/paths.h"
#include "core/media/frame_model.h"
#include "core/media/samples.h"
#include "core/media/video_decoder.h"
#include "core/media/video_source.h"

namespace revisage {
namespace {

/// Reading a whole film would take too long, so its size, date and some stretches stand for it.
void add_file(Hash& hash, const std::filesystem::path& path, int stretches) {
  std::error_code ignored;
  const std::uintmax_t size = std::filesystem::file_size(path, ignored);
  hash.add(size).add(std::filesystem::last_write_time(path, ignored).time_since_epoch().count());
  std::ifstream file(path, std::ios::binary);
  for (int i = 0; i < stretches; ++i) {
    std::string bytes(4096, '\0');
    file.seekg(static_cast<std::streamoff>(size * (2 * i + 1) / (2 * stretches)));
    file.read(bytes.data(), std::ssize(bytes));
    hash.add(bytes);
  }
}

std::uint64_t fingerprint_of(const MediaLocation& location, const FrameIndex& index) {
  Hash hash;
  for (const PacketEntry& packet : index.packets) hash.add(packet.size);
  if (!location.sequence) {
    add_file(hash, location.path, 16);
  } else {
    for (int i = 0; i < location.sequence->count; ++i)
      add_file(hash, location.sequence->file(i), i % 64 == 0);
  }
  return hash.value();
}

}  // namespace

std::shared_ptr<const Video> Video::open(const std::filesystem::path& path, const Task& task) {
  MediaLocation location = MediaLocation::find(path);
  Demuxer details(location, Demuxer::Purpose::streams);
  IndexedVideo indexed = index_video(location, details, task);
  libav::Frame model = model_from(*indexed.first_picture, details);
  const Orientation orientation = orientation_of(*model);
  const std::uint64_t fingerprint = fingerprint_of(location, indexed.index);
  return std::make_shared<const Video>(Source{std::move(location), std::move(details),
                                              std::move(indexed.index), std::move(model), orientation,
                                              fingerprint});
}

VideoFrame Video::peek(const std::filesystem::path& path) {
  Demuxer demuxer(MediaLocation::find(path), Demuxer::Purpose::streams);
  demuxer.keep_only(demuxer.main_video().index);
  VideoDecoder decoder(demuxer.main_video(), path, 1);
  libav::Frame picture = decoder.next([&](AVPacket& packet) { return demuxer.read(packet); });
  if (!picture) throw Error(path, "no frame of its video can be decoded");
  const libav::Frame model = model_from(*picture, demuxer);
  return VideoFrame({conformed(std::move(picture), *model), orientation_of(*model)});
}

Video::Video(Source source) : source_(std::make_unique<const Source>(std::move(source))) {}

Video::~Video() = default;

const std::filesystem::path& Video::path() const {
  return source_->location.path;
}

int Video::frame_count() const {
  return source_->index.frame_count();
}

cv::Size Video::size() const {
  return source_->orientation.turned({source_->model->width, source_->model->height});
}

double Video::pixel_aspect() const {
  const AVRational stored = source_->model->sample_aspect_ratio;
  if (stored.num <= 0) return 1;
  return av_q2d(source_->orientation.transposed ? av_inv_q(stored) : stored);
}

double Video::time_of(int frame) const {
  const std::vector<std::int64_t>& times = source_->index.times;
  const std::int64_t ticks = times[std::clamp(frame, 0, frame_count())] - times.front();
  return static_cast<double>(ticks) * av_q2d(source_->stream().time_base);
}

int Video::frame_at(double seconds) const {
  const auto frames = std::views::iota(1, frame_count());
  const auto later =
      std::ranges::partition_point(frames, [&](int frame) { return time_of(frame) <= seconds; });
  return static_cast<int>(later - frames.begin());
}

int Video::keyframe_before(int frame) const {
  const std::vector<int>& keyframes = source_->index.keyframes;
  const auto later = std::ranges::upper_bound(keyframes, frame);
  return later == keyframes.begin() ? 0 : *std::prev(later);
}

bool Video::is_still() const {
  return frame_count() == 1 && is_picture_name(path());
}

bool Video::has_audio() const {
  return std::ranges::any_of(libav::streams_of(source_->details.context()), [](const AVStream* stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
  });
}

std::string Video::format_name() const {
  return std::format("{}, {}", avcodec_get_name(source_->stream().codecpar->codec_id),
                     layout_of(*source_->model).name);
}

void Video::check_spared_by(const std::filesystem::path& file) const {
  check_replaceable(file, true, std::array{path()});
  const std::optional<ImageSequence>& pictures = source_->location.sequence;
  if (!pictures || !is_picture_name(file)) return;
  for (int frame = 0; frame < pictures->count; ++frame)
    check_replaceable(file, true, std::array{pictures->file(frame)});
}

std::uint64_t Video::fingerprint() const {
  return source_->fingerprint;
}

}  // namespace revisage
