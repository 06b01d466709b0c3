#include "core/media/video_source.h"

#include <algorithm>
#include <utility>

namespace revisage {
namespace {

bool is_same_packet(const AVPacket& packet, const PacketEntry& entry, bool by_bytes) {
  // An edit list can show the same bytes twice, so where the clock cannot jump the time has to match too.
  if (entry.position >= 0) {
    return packet.pos == entry.position && packet.size == entry.size &&
           (by_bytes || packet.pts == entry.pts || packet.pts == AV_NOPTS_VALUE ||
            entry.pts == AV_NOPTS_VALUE);
  }
  return entry.pts != AV_NOPTS_VALUE && packet.pts == entry.pts &&
         (packet.size == entry.size || entry.size == 0);
}

bool is_beyond(const AVPacket& packet, const PacketEntry& entry) {
  if (packet.pos >= 0 && entry.position >= 0) return packet.pos > entry.position;
  return packet.dts != AV_NOPTS_VALUE && packet.dts > std::max(entry.pts, entry.dts);
}

int key_packet_at_or_before(const std::vector<PacketEntry>& packets, int packet) {
  while (packet > 0 && !packets[packet].key) --packet;
  return std::max(packet, 0);
}

}  // namespace

PacketReader::PacketReader(const Video::Source& source) : source_(&source), stream_(source.stream().index) {
  reopen();
}

void PacketReader::reopen() {
  demuxer_.emplace(source_->location, Demuxer::Purpose::packets);
  demuxer_->keep_only(stream_);
  holding_ = false;
  position_ = 0;
  if (!parameters_.empty()) {
    const auto first = libav::extradata_of(*source_->stream().codecpar);
    parameters_.assign(first.begin(), first.end());
  }
}

bool PacketReader::fetch(AVPacket& packet) {
  if (!demuxer_->read(packet)) return false;
  std::size_t size = 0;
  if (const std::uint8_t* bytes = av_packet_get_side_data(&packet, AV_PKT_DATA_NEW_EXTRADATA, &size)) {
    parameters_.assign(bytes, bytes + size);
  }
  return true;
}

/// Seeks to the packet `seek_from`, and reads on in the hope of meeting `packet`.
bool PacketReader::jump_to(int packet, int seek_from) {
  const std::vector<PacketEntry>& packets = source_->index.packets;
  const PacketEntry& from = packets[seek_from];
  AVFormatContext& file = demuxer_->context();
  const int traits = file.iformat->flags;
  const bool by_bytes = (traits & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS)) != 0 &&
                        (traits & AVFMT_NO_BYTE_SEEK) == 0 && from.position >= 0;
  const std::int64_t time = from.pts != AV_NOPTS_VALUE ? from.pts : from.dts;
  if (!by_bytes && time == AV_NOPTS_VALUE) return false;
  const int status = by_bytes ? av_seek_frame(&file, stream_, from.position, AVSEEK_FLAG_BYTE)
                              : av_seek_frame(&file, stream_, time, AVSEEK_FLAG_BACKWARD);
  while (status >= 0 && fetch(*held_)) {
    if (is_same_packet(*held_, packets[packet], by_bytes)) {
      holding_ = true;
      position_ = packet;
      return true;
    }
    if (is_beyond(*held_, packets[packet])) break;
  }
  return false;
}

void PacketReader::seek(int packet) {
  const std::vector<PacketEntry>& packets = source_->index.packets;
  const int key = key_packet_at_or_before(packets, packet);
  if (position_ < key || position_ > packet) {
    // Containers differ in what a seek means, so each landing is checked. Counting from the start is
    // slow, but always right.
    const int earlier = key_packet_at_or_before(packets, key - 1);
    const int earliest = key_packet_at_or_before(packets, earlier - 1);
    if (!jump_to(key, key) && !jump_to(key, earlier) && !jump_to(earlier, earliest)) reopen();
  }
  const libav::Packet skipped = libav::make_packet();
  while (position_ < packet && read(*skipped)) {
  }
  parameters_due_ = !parameters_.empty();
}

bool PacketReader::read(AVPacket& packet) {
  if (position_ >= std::ssize(source_->index.packets)) return false;
  if (std::exchange(holding_, false)) {
    av_packet_unref(&packet);
    av_packet_move_ref(&packet, held_.get());
  } else if (!fetch(packet)) {
    throw Error(source_->location.path, "has changed since it was opened");
  }
  if (std::exchange(parameters_due_, false)) libav::attach(packet, AV_PKT_DATA_NEW_EXTRADATA, parameters_);
  ++position_;
  return true;
}

}  // namespace revisage
