#include "core/media/output_file.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/base/paths.h"
#include "core/media/demuxer.h"

namespace revisage {
namespace {

/// MP4 has two kinds of tag list. The one with free names has no place for cover art.
bool needs_free_tag_names(const AVFormatContext& file) {
  const auto is_cover = [](const AVStream* stream) { return is_cover_art(*stream); };
  return av_dict_get(file.metadata, "com.", nullptr, AV_DICT_IGNORE_SUFFIX) &&
         std::ranges::none_of(libav::streams_of(file), is_cover);
}

}  // namespace

OutputFile::OutputFile(const Container& container, std::filesystem::path name)
    : container_(container), name_(std::move(name)) {
  libav::check(avformat_alloc_output_context2(&context_, nullptr, container.muxer, nullptr), name_,
               "cannot be written");
  context_->flags |= AVFMT_FLAG_BITEXACT;  // The same export gives the same bytes.
  context_->max_delay = 700'000;           // MPEG streams need a decoder buffer to plan with.
}

OutputFile::~OutputFile() {
  if (is_trial_) {
    std::uint8_t* bytes = nullptr;
    avio_close_dyn_buf(context_->pb, &bytes);
    av_free(bytes);
    context_->pb = nullptr;
  } else {
    avio_closep(&context_->pb);
  }
  avformat_free_context(context_);
}

AVStream& OutputFile::add_stream(const AVCodecParameters& parameters, AVRational time_base,
                                 const AVStream& original) {
  AVStream& stream = *libav::allocated(avformat_new_stream(context_, nullptr));
  if (avcodec_parameters_copy(stream.codecpar, &parameters) < 0) throw std::bad_alloc();
  stream.time_base = time_base;
  stream.avg_frame_rate = original.avg_frame_rate;
  stream.sample_aspect_ratio = parameters.sample_aspect_ratio;
  stream.disposition = original.disposition;
  copy_tags(stream.metadata, original.metadata);
  if (parameters.codec_type == AVMEDIA_TYPE_ATTACHMENT && is_cover_art(original)) {
    stream.disposition = 0;
    const char* name = parameters.codec_id == AV_CODEC_ID_PNG ? "cover.png" : "cover.jpg";
    av_dict_set(&stream.metadata, "filename", name, AV_DICT_DONT_OVERWRITE);
  }
  last_dts_.push_back(AV_NOPTS_VALUE);
  return stream;
}

void OutputFile::declare_run_up(int stream, const AVPacket& first, AVRational time_base) {
  AVCodecParameters& codec = *context_->streams[stream]->codecpar;
  if (begun_ || !container_.is("matroska,webm") || codec.codec_type != AVMEDIA_TYPE_AUDIO) return;
  const std::int64_t declared = av_rescale_q(codec.initial_padding, {1, codec.sample_rate}, time_base);
  if (first.pts != AV_NOPTS_VALUE && -first.pts > declared) {
    codec.initial_padding = static_cast<int>(av_rescale_q(-first.pts, time_base, {1, codec.sample_rate}));
  }
}

void OutputFile::begin(const std::filesystem::path& path) {
  is_trial_ = path.empty();
  const std::string url = libav::file_url(path);
  av_free(context_->url);
  context_->url = libav::allocated(av_strdup(url.c_str()));
  libav::check(
      is_trial_ ? avio_open_dyn_buf(&context_->pb) : avio_open(&context_->pb, url.c_str(), AVIO_FLAG_WRITE),
      name_, "cannot be written");
  libav::Options options;
  if (container_.is("mp4,mov")) {
    options.set("movflags", needs_free_tag_names(*context_) ? "faststart+use_metadata_tags" : "faststart");
    // Edit lists are counted in this unit, and the default of a millisecond would move tracks.
    options.set("movie_timescale", 90000);
  }
  if (container_.is("mpegts")) options.set("mpegts_m2ts_mode", lower_case_extension(name_) == ".ts" ? 0 : 1);
  libav::check(avformat_write_header(context_, options.get()), name_,
               "that kind of file cannot hold these streams");
  begun_ = true;
  for (const libav::Packet& packet : std::exchange(held_, {}))
    write(*packet, packet->stream_index, packet->time_base);
}

void OutputFile::write(AVPacket& packet, int stream, AVRational time_base) {
  packet.stream_index = stream;
  if (!begun_) {
    packet.time_base = time_base;
    return av_packet_move_ref(held_.emplace_back(libav::make_packet()).get(), &packet);
  }
  av_packet_rescale_ts(&packet, time_base, context_->streams[stream]->time_base);
  packet.pos = -1;
  packet.flags &= ~(AV_PKT_FLAG_DISCARD | AV_PKT_FLAG_CORRUPT);
  // A muxer gives up on a timestamp that falls back, as one in a damaged track may.
  std::int64_t& last = last_dts_[stream];
  const int least_step = (context_->oformat->flags & AVFMT_TS_NONSTRICT) != 0 ? 0 : 1;
  if (packet.dts != AV_NOPTS_VALUE) {
    if (last != AV_NOPTS_VALUE) packet.dts = std::max(packet.dts, last + least_step);
    packet.pts = std::max(packet.pts, packet.dts);
    last = packet.dts;
  }
  libav::check(av_interleaved_write_frame(context_, &packet), name_, "cannot be written");
}

void OutputFile::finish() {
  libav::check(av_write_trailer(context_), name_, "cannot be written");
  libav::check(avio_closep(&context_->pb), name_, "cannot be written");
}

void copy_tags(AVDictionary*& to, const AVDictionary* from) {
  constexpr std::string_view stale[] = {"encoder",           "ENCODER",     "DURATION",    "BPS",
                                        "NUMBER_OF_",        "_STATISTICS", "major_brand", "minor_version",
                                        "compatible_brands", "alpha_mode",  "ALPHA_MODE"};
  for (const AVDictionaryEntry* entry = nullptr; (entry = av_dict_iterate(from, entry)) != nullptr;) {
    const std::string_view key = entry->key;
    if (std::ranges::none_of(stale, [&](std::string_view start) { return key.starts_with(start); })) {
      av_dict_set(&to, entry->key, entry->value, 0);
    }
  }
}

}  // namespace revisage
