#include "core/media/frame_index.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/media/video_decoder.h"

namespace revisage {
namespace {

struct Shown {
  int packet;
  std::int64_t time;
};

struct Decoded {
  std::vector<Shown> frames;
  libav::Frame first_picture;
};

/// Decodes up to `limit` frames from the start, and notes which packet each came from.
Decoded decode_from_start(const MediaLocation& location, const AVStream& video, int packet_count,
                          std::size_t limit, const Task& task) {
  Demuxer demuxer(location, Demuxer::Purpose::packets);
  demuxer.mend_clock();
  demuxer.keep_only(video.index);
  VideoDecoder decoder(video, location.path, limit > 1 ? libav::codec_threads() : 1);
  decoder.context().skip_loop_filter = AVDISCARD_ALL;  // Only the order and the tags are wanted.
  std::intptr_t packets_read = 0;
  const auto supply = [&](AVPacket& packet) {
    task.throw_if_stopped();
    if (packets_read % 64 == 63) task.report({"Indexing", static_cast<int>(packets_read), packet_count});
    if (packets_read == packet_count || !demuxer.read(packet)) return false;
    packet.opaque = std::bit_cast<void*>(packets_read++);
    return true;
  };
  Decoded decoded;
  while (decoded.frames.size() < limit) {
    libav::Frame picture = decoder.next(supply);
    if (!picture) break;
    const auto packet = static_cast<int>(std::bit_cast<std::intptr_t>(picture->opaque));
    decoded.frames.push_back({packet, picture->best_effort_timestamp});
    if (!decoded.first_picture) decoded.first_picture = std::move(picture);
  }
  if (!decoded.first_picture) throw Error(location.path, "no frame of its video can be decoded");
  return decoded;
}

/// The frames in the order of their timestamps, or nothing if those cannot be relied on.
std::vector<Shown> order_by_timestamps(const std::vector<PacketEntry>& packets) {
  std::vector<Shown> frames;
  for (int i = 0; i < std::ssize(packets); ++i) {
    if (packets[i].hidden) continue;
    if (packets[i].pts == AV_NOPTS_VALUE) return {};
    frames.push_back({i, packets[i].pts});
  }
  std::ranges::sort(frames, {}, &Shown::time);
  constexpr int furthest_reordering = 64;
  const auto clash = [](Shown a, Shown b) {
    return a.time == b.time || a.packet > b.packet + furthest_reordering;
  };
  return std::ranges::adjacent_find(frames, clash) == frames.end() ? frames : std::vector<Shown>();
}

/// Interlaced H.264 may spend a packet on each field, which only decoding reveals.
bool may_split_fields(const AVCodecParameters& video, const AVFrame& picture) {
  return video.codec_id == AV_CODEC_ID_H264 && (picture.flags & AV_FRAME_FLAG_INTERLACED) != 0 &&
         (picture.flags & AV_FRAME_FLAG_KEY) != 0;
}

/// Drops the frames before the first that decodes, and says whether the decoder agrees with the rest.
bool align_with(const std::vector<Shown>& decoded, std::vector<Shown>& frames) {
  frames.erase(frames.begin(), std::ranges::find(frames, decoded.front().packet, &Shown::packet));
  return frames.size() >= decoded.size() &&
         std::ranges::equal(decoded, std::span(frames).first(decoded.size()), {}, &Shown::packet,
                            &Shown::packet);
}

/// For packets that have the right timestamps in the wrong order.
void deal_out_timestamps(const std::vector<PacketEntry>& packets, std::vector<Shown>& frames) {
  std::vector<Shown> stored = frames;
  std::ranges::sort(stored, {}, &Shown::packet);
  for (std::size_t i = 0; i < frames.size(); ++i) frames[i].time = packets[stored[i].packet].pts;
}

std::int64_t usual_duration(const AVStream& video) {
  AVRational rate = video.avg_frame_rate.num > 0 ? video.avg_frame_rate : video.r_frame_rate;
  if (rate.num <= 0 || rate.den <= 0) rate = {25, 1};
  return std::max<std::int64_t>(1, av_rescale_q(1, av_inv_q(rate), video.time_base));
}

/// A frame without a timestamp, or with one that does not rise, follows the frame before it.
std::vector<std::int64_t> frame_times(const std::vector<Shown>& frames,
                                      const std::vector<PacketEntry>& packets, const AVStream& video) {
  const std::int64_t usual = usual_duration(video);
  std::vector<std::int64_t> times;
  for (const Shown& frame : frames) {
    if (times.empty()) {
      times.push_back(frame.time == AV_NOPTS_VALUE ? 0 : frame.time);
    } else {
      times.push_back(frame.time > times.back() ? frame.time : times.back() + usual);
    }
  }
  const std::int64_t last = packets[frames.back().packet].duration;
  times.push_back(times.back() + (last > 0 ? last : usual));
  return times;
}

}  // namespace

IndexedVideo index_video(const MediaLocation& location, const Demuxer& details, const Task& task) {
  const AVStream& video = details.main_video();
  FrameIndex index{.packets = scan_packets(location, details, video, task)};
  const int packet_count = static_cast<int>(index.packets.size());
  const auto decode = [&](std::size_t limit) {
    return decode_from_start(location, video, packet_count, limit, task);
  };

  std::vector<Shown> frames = order_by_timestamps(index.packets);
  // A stream that may reorder, under timestamps that never do, may have been stamped in decoding order.
  const bool doubtful = video.codecpar->video_delay > 0 && std::ranges::is_sorted(frames, {}, &Shown::packet);
  const bool stamped = !frames.empty();
  Decoded start = decode(doubtful ? 8 : 1);
  if (may_split_fields(*video.codecpar, *start.first_picture)) start = decode(50);
  if (!align_with(start.frames, frames)) {
    frames = decode(std::numeric_limits<std::size_t>::max()).frames;
    if (doubtful && stamped) deal_out_timestamps(index.packets, frames);
    index.ordered_by_decoding = true;
  }

  // Where a packet gives several pictures, the index can name only the first.
  std::erase_if(frames, [&](const Shown& frame) {
    PacketEntry& packet = index.packets[frame.packet];
    if (packet.frame >= 0) return true;
    packet.frame = index.frame_count();
    index.packet_of_frame.push_back(frame.packet);
    if (packet.key) index.keyframes.push_back(packet.frame);
    return false;
  });
  index.times = frame_times(frames, index.packets, video);
  return {std::move(index), std::move(start.first_picture)};
}

}  // namespace revisage
