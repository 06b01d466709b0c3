#include "core/media/packet_scan.h"

#include <algorithm>
#include <format>
#include <utility>

#include "core/media/media_limits.h"

namespace revisage {
namespace {

/// A file whose reads can be told to skip the video's samples. MP4 keeps all that a scan needs in its
/// tables, but libav hands that out only along with packets; so the packets are left unfilled.
class HollowFile {
 public:
  explicit HollowFile(const std::filesystem::path& path) {
    AVIOContext* file = nullptr;
    libav::check(avio_open(&file, libav::file_url(path).c_str(), AVIO_FLAG_READ), path, "cannot be read");
    file_.reset(file);
    constexpr int buffer_size = 1 << 15;
    auto* buffer = static_cast<unsigned char*>(libav::allocated(av_malloc(buffer_size)));
    view_.reset(libav::allocated(avio_alloc_context(buffer, buffer_size, 0, this, read, nullptr, seek)));
  }
  HollowFile(const HollowFile&) = delete;
  HollowFile& operator=(const HollowFile&) = delete;
  ~HollowFile() { av_freep(static_cast<void*>(&view_->buffer)); }

  AVIOContext* view() const { return view_.get(); }

  void skip_samples_of(AVStream& stream) {
    for (int i = 0; i < avformat_index_get_entries_count(&stream); ++i) {
      const AVIndexEntry& sample = *avformat_index_get_entry(&stream, i);
      samples_.emplace_back(sample.pos, int{sample.size});
    }
    std::ranges::sort(samples_);
    view_->direct = 1;
  }

 private:
  static int read(void* opaque, std::uint8_t* bytes, int size) {
    auto& self = *static_cast<HollowFile*>(opaque);
    if (!std::ranges::binary_search(self.samples_, std::pair(self.position_, size))) {
      avio_seek(self.file_.get(), self.position_, SEEK_SET);
      size = avio_read(self.file_.get(), bytes, size);
    }
    self.position_ += std::max(size, 0);
    return size;
  }

  static std::int64_t seek(void* opaque, std::int64_t offset, int whence) {
    auto& self = *static_cast<HollowFile*>(opaque);
    if (whence == AVSEEK_SIZE) return avio_size(self.file_.get());
    return whence == SEEK_SET ? self.position_ = offset : AVERROR(EINVAL);
  }

  std::unique_ptr<AVIOContext, libav::FreedBy<avio_closep>> file_;
  std::unique_ptr<AVIOContext, libav::FreedBy<avio_context_free>> view_;
  std::vector<std::pair<std::int64_t, int>> samples_;
  std::int64_t position_ = 0;
};

void check_count(std::size_t packets, const std::filesystem::path& path) {
  if (packets > max_frame_count)
    throw Error(path, std::format("is over the limit of {} frames", max_frame_count));
}

PacketEntry entry_for(const AVPacket& packet, AVCodecID codec) {
  const bool unshown_vp8 = codec == AV_CODEC_ID_VP8 && packet.size > 0 && (packet.data[0] & 0x10) == 0;
  return {.pts = packet.pts,
          .dts = packet.dts,
          .position = packet.pos,
          .duration = packet.duration,
          .size = packet.size,
          .key = (packet.flags & AV_PKT_FLAG_KEY) != 0,
          .hidden = (packet.flags & AV_PKT_FLAG_DISCARD) != 0 || packet.size == 0 || unshown_vp8,
          .corrupt = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0,
          .new_parameters = av_packet_get_side_data(&packet, AV_PKT_DATA_NEW_EXTRADATA, nullptr) != nullptr};
}

/// Matroska's reader steps over damage without a word. It shows only as bytes that no packet accounts for.
class GapFinder {
 public:
  void add(const AVPacket& packet) {
    constexpr int largest_overhead = 512;
    if (packet.pos != block_) {
      if (block_ >= 0 && packet.pos > end_ + largest_overhead) found_ = true;
      block_ = end_ = packet.pos;
    }
    end_ += packet.size;
    for (const AVPacketSideData& side : std::span(packet.side_data, packet.side_data_elems)) {
      end_ += static_cast<std::int64_t>(side.size);
    }
  }
  bool take_finding() { return std::exchange(found_, false); }

 private:
  std::int64_t block_ = -1;
  std::int64_t end_ = 0;
  bool found_ = false;
};

struct Scan {
  std::vector<PacketEntry> packets;
  double end = 0;  ///< Of any stream, in seconds.
};

Scan read_all(Demuxer& demuxer, const AVStream& video, const Task& task) {
  Scan scan;
  AVIOContext* file = demuxer.context().pb;
  const libav::Packet packet = libav::make_packet();
  const bool hides_damage = demuxer.is_format("matroska");
  GapFinder gaps;
  while (demuxer.read(*packet)) {
    if (hides_damage) gaps.add(*packet);
    const std::int64_t start = std::max(packet->pts, packet->dts);
    const double tick = av_q2d(demuxer.stream(packet->stream_index).time_base);
    scan.end =
        std::max(scan.end, (static_cast<double>(start) + static_cast<double>(packet->duration)) * tick);
    if (packet->stream_index != video.index) continue;
    scan.packets.push_back(entry_for(*packet, video.codecpar->codec_id));
    if (gaps.take_finding()) scan.packets.back().corrupt = true;
    check_count(scan.packets.size(), demuxer.path());
    if (file && scan.packets.size() % 2048 == 0) {
      task.report(
          {"Indexing", static_cast<int>(avio_tell(file) >> 16), static_cast<int>(avio_size(file) >> 16)});
    }
  }
  return scan;
}

std::vector<PacketEntry> scan_tables(const MediaLocation& location, const AVStream& video, const Task& task) {
  HollowFile file(location.path);
  Demuxer demuxer(location, Demuxer::Purpose::packets, file.view());
  demuxer.context().flags |= AVFMT_FLAG_NOPARSE;
  demuxer.keep_only(video.index);
  file.skip_samples_of(demuxer.stream(video.index));
  std::vector<PacketEntry> packets = read_all(demuxer, video, task).packets;
  const std::int64_t size = avio_size(file.view());
  if (std::ranges::any_of(packets, [&](const PacketEntry& p) { return p.position + p.size > size; })) {
    throw Error(location.path, "is truncated: its index lists frames beyond the end of the file");
  }
  return packets;
}

/// The length that the header promises, in seconds, or 0 if it makes no promise.
double promised_length(const Demuxer& details, const AVStream& video) {
  if (details.is_format("avi")) return static_cast<double>(video.nb_frames) * av_q2d(video.time_base);
  const AVFormatContext& file = details.context();
  const bool stated =
      details.is_format("matroska") && file.duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
  return stated ? static_cast<double>(file.duration) / AV_TIME_BASE : 0;
}

}  // namespace

std::vector<PacketEntry> scan_packets(const MediaLocation& location, const Demuxer& details,
                                      const AVStream& video, const Task& task) {
  if (location.sequence) {
    check_count(location.sequence->count, location.path);
    std::vector<PacketEntry> packets;
    packets.reserve(location.sequence->count);
    for (int i = 0; i < location.sequence->count; ++i) packets.push_back({i, i, -1, 1, 0, -1, true});
    return packets;
  }
  if (details.is_format("mov") && video.codecpar->codec_id != AV_CODEC_ID_VP8) {
    return scan_tables(location, video, task);
  }
  Demuxer demuxer(location, Demuxer::Purpose::packets);
  demuxer.mend_clock();
  Scan scan = read_all(demuxer, video, task);
  const double promised = promised_length(details, video);
  const double last_frame = scan.packets.empty() ? 0 : scan.end / static_cast<double>(scan.packets.size());
  if (scan.end < promised * 0.99 - 0.1 - last_frame) {
    throw Error(location.path,
                std::format("is truncated: it ends after {:.1f} of {:.1f} s", scan.end, promised));
  }
  return std::move(scan.packets);
}

}  // namespace revisage
