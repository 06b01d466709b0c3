#include "core/media/splice.h"

#include <algorithm>

namespace revisage {
namespace {

nal::Codec codec_of(const AVCodecParameters& video) {
  return video.codec_id == AV_CODEC_ID_H264 ? nal::Codec::h264 : nal::Codec::hevc;
}

std::optional<nal::Configuration> configuration_of(const AVCodecParameters& video) {
  return nal::read_configuration(libav::extradata_of(video), codec_of(video));
}

/// The frames that the packets from `first` on show, as far as those are whole, wanted and in one piece.
FrameRange longest_run(const FrameIndex& index, int first, const std::function<bool(int)>& may_copy) {
  int lowest = index.frame_count();
  int highest = -1;
  FrameRange run;
  for (int i = first; i < std::ssize(index.packets); ++i) {
    const PacketEntry& packet = index.packets[i];
    if (packet.frame < 0 || packet.corrupt || !may_copy(packet.frame)) break;
    lowest = std::min(lowest, packet.frame);
    highest = std::max(highest, packet.frame);
    if (highest - lowest == i - first) run = {lowest, highest};
  }
  return run;
}

bool is_idr_packet(PacketReader& reader, int number, const AVCodecParameters& video) {
  const libav::Packet packet = libav::make_packet();
  reader.seek(number);
  return reader.read(*packet) &&
         std::ranges::any_of(nal::split(libav::bytes_of(*packet), configuration_of(video)->framing),
                             [&](nal::View unit) { return nal::is_idr(unit, codec_of(video)); });
}

}  // namespace

bool can_splice(const Video::Source& source, const VideoRecipe& recipe, const Container& container) {
  const AVCodecParameters& video = *source.stream().codecpar;
  if (video.codec_id != AV_CODEC_ID_H264 && video.codec_id != AV_CODEC_ID_HEVC) return false;
  if (recipe.encoder->id != video.codec_id || !recipe.changes.empty() || container.is("avi")) return false;
  if (source.index.ordered_by_decoding ||
      std::ranges::any_of(source.index.packets, &PacketEntry::new_parameters)) {
    return false;
  }
  const auto configuration = configuration_of(video);
  if (!configuration || configuration->framing.length_size % 4 != 0) return false;
  return video.codec_id == AV_CODEC_ID_HEVC || nal::unused_id(configuration->parameter_sets);
}

std::vector<CopiedRun> find_copied_runs(const Video::Source& source, FrameRange frames,
                                        const std::function<bool(int)>& touched, const Task& task) {
  constexpr int shortest = 5;  // Less is not worth a join.
  const FrameIndex& index = source.index;
  const auto may_copy = [&](int frame) {
    task.throw_if_stopped();
    return frames.contains(frame) && !touched(frame);
  };
  PacketReader reader(source);
  std::vector<CopiedRun> runs;
  for (const int keyframe : index.keyframes) {
    if ((!runs.empty() && keyframe <= runs.back().frames.last) || !may_copy(keyframe)) continue;
    const int packet = index.packet_of_frame[keyframe];
    if (!is_idr_packet(reader, packet, *source.stream().codecpar)) continue;
    const FrameRange run = longest_run(index, packet, may_copy);
    if (run.size() >= std::min(shortest, frames.size())) runs.push_back({run, packet});
  }
  return runs;
}

int reorder_depth(const FrameIndex& index) {
  int depth = 0;
  int shown = 0;
  for (const PacketEntry& packet : index.packets) {
    if (packet.frame >= 0) depth = std::max(depth, shown++ - packet.frame);
  }
  return depth;
}

void fit_for_splicing(VideoRecipe& recipe, const Video::Source& source) {
  const AVCodecParameters& video = *source.stream().codecpar;
  recipe.reorder_limit = std::min(recipe.reorder_limit, reorder_depth(source.index));
  recipe.global_header = true;
  if (video.codec_id != AV_CODEC_ID_H264) return;
  recipe.parameter_set_id = *nal::unused_id(configuration_of(video)->parameter_sets);
  // The header goes on naming the source's profile, so the new pictures must keep within it.
  const int profile = video.profile & ~AV_PROFILE_H264_CONSTRAINED;
  if (profile == AV_PROFILE_H264_BASELINE || profile == AV_PROFILE_H264_MAIN) recipe.profile = profile;
}

Splicer::Splicer(const Video::Source& source, const AVCodecContext& encoder, const Container& container)
    : source_(*source.stream().codecpar),
      codec_(codec_of(source_)),
      source_configuration_(*configuration_of(source_)),
      encoder_header_(encoder.extradata, encoder.extradata + encoder.extradata_size),
      two_descriptions_(codec_ == nal::Codec::hevc && container.is("mp4,mov")) {}

libav::Parameters Splicer::stream_parameters() const {
  libav::Parameters parameters = libav::clone(source_);
  parameters->codec_tag = 0;
  if (codec_ == nal::Codec::h264) {
    libav::set_extradata(
        *parameters, nal::with_parameter_sets(libav::extradata_of(source_), nal::split(encoder_header_, {})));
  }
  return parameters;
}

/// Puts the packet into the source's framing, with `sets` before a keyframe that has none.
void Splicer::reframe(AVPacket& packet, nal::Framing from, const nal::Units& sets) const {
  nal::Units units = nal::split(libav::bytes_of(packet), from);
  const auto is_set = [&](nal::View unit) { return nal::is_parameter_set(unit, codec_); };
  const bool needs_sets = (packet.flags & AV_PKT_FLAG_KEY) != 0 && std::ranges::none_of(units, is_set);
  if (!needs_sets && from.length_size == source_configuration_.framing.length_size) return;
  if (needs_sets) {
    const bool delimited = !units.empty() && nal::is_delimiter(units.front(), codec_);
    units.insert(units.begin() + (delimited ? 1 : 0), sets.begin(), sets.end());
  }
  const libav::Packet result = libav::make_packet(nal::join(units, source_configuration_.framing));
  av_packet_copy_props(result.get(), &packet);
  av_packet_unref(&packet);
  av_packet_move_ref(&packet, result.get());
}

void Splicer::adapt_encoded(AVPacket& packet, bool starts_segment) const {
  if (!two_descriptions_) {
    reframe(packet, {}, nal::split(encoder_header_, {}));
  } else if (starts_segment) {
    // The muxer takes packets to be framed as their description is, and converts both.
    libav::attach(packet, AV_PKT_DATA_NEW_EXTRADATA, encoder_header_);
  }
}

void Splicer::adapt_copied(AVPacket& packet, bool starts_segment) const {
  if (two_descriptions_) {
    if (starts_segment) libav::attach(packet, AV_PKT_DATA_NEW_EXTRADATA, libav::extradata_of(source_));
  } else if (codec_ == nal::Codec::hevc && (packet.flags & AV_PKT_FLAG_KEY) != 0) {
    reframe(packet, source_configuration_.framing, source_configuration_.parameter_sets);
  }
}

}  // namespace revisage
