#include <algorithm>
#include <array>
#include <string_view>

#include "core/media/tracks.h"

namespace revisage {
namespace {

/// Cuts a subtitle's time on screen down to the window. False if none is left.
bool clip_cue(AVPacket& cue, AVRational time_base, const TimeWindow& window) {
  if (cue.pts == AV_NOPTS_VALUE) return true;
  const std::int64_t start = std::max(cue.pts, window.origin_in(time_base));
  const std::int64_t end = std::min(cue.pts + cue.duration, window.end_in(time_base));
  if (end < start || (end == start && cue.duration > 0)) return false;
  cue.pts = cue.dts = start;
  cue.duration = end - start;
  return true;
}

/// Uncompressed sound can be cut at any sample, and needs no run-up. False if none is left.
bool clip_samples(AVPacket& packet, const AVStream& stream, const TimeWindow& window) {
  const AVCodecParameters& codec = *stream.codecpar;
  const int stride = av_get_exact_bits_per_sample(codec.codec_id) / 8 * codec.ch_layout.nb_channels;
  const AVRational sample{1, codec.sample_rate};
  const std::int64_t start = av_rescale_q(packet.pts, stream.time_base, sample);
  const std::int64_t first = std::max(start, window.origin_in(sample));
  const std::int64_t end = std::min(start + packet.size / stride, window.end_in(sample));
  if (end <= first) return false;
  packet.data += (first - start) * stride;
  packet.size = static_cast<int>(end - first) * stride;
  packet.pts = packet.dts = av_rescale_q(first, sample, stream.time_base);
  packet.duration = av_rescale_q(end - first, sample, stream.time_base);
  return true;
}

bool is_plain_pcm(AVCodecID codec) {
  const std::string_view name = avcodec_get_name(codec);
  return name.starts_with("pcm_") && !name.ends_with("planar") && av_get_exact_bits_per_sample(codec) >= 8;
}

class Copier : public Carrier {
 public:
  explicit Copier(const CarrierSetting& setting)
      : stream_(setting.stream),
        window_(setting.window),
        attached_(setting.choice.action == TrackChoice::Action::attach),
        can_hide_(setting.container.has_edit_lists()) {}

  libav::Parameters parameters() const override {
    libav::Parameters parameters = libav::clone(*stream_.codecpar);
    if (attached_ && is_cover_art(stream_)) {
      parameters->codec_type = AVMEDIA_TYPE_ATTACHMENT;
      libav::set_extradata(*parameters, libav::bytes_of(stream_.attached_pic));
    }
    // A tag means something only in its own container, except where it is all that names the data.
    if (parameters->codec_type != AVMEDIA_TYPE_DATA) parameters->codec_tag = 0;
    return parameters;
  }

  AVRational time_base() const override { return stream_.time_base; }

  void carry(AVPacket* packet, const PacketSink& sink) override {
    if (packet && !attached_ && is_wanted(*packet)) sink(*packet);
  }

 private:
  bool is_wanted(AVPacket& packet) {
    if (is_cover_art(stream_)) return true;
    if (stream_.codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE) return clip_cue(packet, time_base(), window_);
    const std::int64_t start = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
    if (start == AV_NOPTS_VALUE) return started_;
    if (is_plain_pcm(stream_.codecpar->codec_id) && packet.pts == start)
      return clip_samples(packet, stream_, window_);
    if (start >= window_.end_in(time_base())) return false;
    // Sound that is to be heard from the origin on needs a packet before it, to prime the decoder.
    const std::int64_t early = window_.origin_in(time_base()) - start;
    const std::int64_t millisecond = av_rescale_q(1, {1, 1000}, time_base());
    const std::int64_t length = packet.duration > 0 ? packet.duration : 24 * millisecond;
    if (stream_.codecpar->codec_type == AVMEDIA_TYPE_AUDIO) {
      started_ = started_ || early <= 0 || early < (can_hide_ ? 3 : 2) * length - millisecond;
    } else {
      started_ = started_ || (early <= 0 && (packet.flags & AV_PKT_FLAG_KEY) != 0);
    }
    return started_;
  }

  const AVStream& stream_;
  TimeWindow window_;
  bool attached_;
  bool can_hide_;
  bool started_ = false;
};

class SubtitleConverter : public Carrier {
 public:
  explicit SubtitleConverter(const CarrierSetting& setting)
      : window_(setting.window),
        time_base_(setting.stream.time_base),
        decoder_(libav::make_decoder(*setting.stream.codecpar, time_base_)),
        encoder_(libav::allocated(avcodec_alloc_context3(avcodec_find_encoder(setting.choice.codec)))) {
    const std::string failure = "its subtitles cannot be converted";
    if (!decoder_) throw Error(setting.output, failure);
    libav::check(avcodec_open2(decoder_.get(), nullptr, nullptr), setting.output, failure);
    if ((decoder_->codec_descriptor->props & AV_CODEC_PROP_TEXT_SUB) == 0)
      throw Error(setting.output, failure);
    encoder_->time_base = time_base_;
    const int size = decoder_->subtitle_header_size;
    encoder_->subtitle_header = static_cast<std::uint8_t*>(libav::allocated(av_mallocz(size + 1)));
    std::copy_n(decoder_->subtitle_header, size, encoder_->subtitle_header);
    encoder_->subtitle_header_size = size;
    libav::check(avcodec_open2(encoder_.get(), nullptr, nullptr), setting.output, failure);
  }

  libav::Parameters parameters() const override { return libav::parameters_of(*encoder_); }
  AVRational time_base() const override { return time_base_; }

  void carry(AVPacket* packet, const PacketSink& sink) override {
    AVSubtitle cue{};
    int decoded = 0;
    if (!packet || !clip_cue(*packet, time_base_, window_)) return;
    if (avcodec_decode_subtitle2(decoder_.get(), &cue, &decoded, packet) < 0 || decoded == 0) return;
    const int size =
        avcodec_encode_subtitle(encoder_.get(), text_.data(), static_cast<int>(text_.size()), &cue);
    avsubtitle_free(&cue);
    if (size <= 0) return;
    const libav::Packet result = libav::make_packet(std::span(text_).first(size));
    result->pts = result->dts = packet->pts;
    result->duration = packet->duration;
    result->flags = AV_PKT_FLAG_KEY;
    sink(*result);
  }

 private:
  TimeWindow window_;
  AVRational time_base_;
  libav::Codec decoder_;
  libav::Codec encoder_;
  std::array<std::uint8_t, 1 << 16> text_{};
};

}  // namespace

std::unique_ptr<Carrier> make_carrier(const CarrierSetting& setting) {
  if (setting.choice.action != TrackChoice::Action::convert) return std::make_unique<Copier>(setting);
  if (setting.stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO) return make_audio_converter(setting);
  return std::make_unique<SubtitleConverter>(setting);
}

}  // namespace revisage
