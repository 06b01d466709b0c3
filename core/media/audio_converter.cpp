#include <algorithm>

#include "core/media/sound_track.h"
#include "core/media/tracks.h"

namespace revisage {
namespace {

int nearest_rate(const AVCodec& codec, int rate) {
  const auto rates = libav::supported<int>(codec, AV_CODEC_CONFIG_SAMPLE_RATE);
  // Going down loses treble, so any higher rate is preferred.
  const auto cost = [&](int other) { return other >= rate ? other - rate : 1'000'000 - other; };
  return rates.empty() ? rate : std::ranges::min(rates, {}, cost);
}

libav::Codec open_encoder(const CarrierSetting& setting) {
  const std::string failure = "its sound cannot be converted";
  const AVCodec* codec = avcodec_find_encoder(setting.choice.codec);
  if (!codec) throw Error(setting.output, failure);
  const AVCodecParameters& source = *setting.stream.codecpar;
  libav::Codec encoder(libav::allocated(avcodec_alloc_context3(codec)));
  av_channel_layout_default(&encoder->ch_layout, source.ch_layout.nb_channels);
  encoder->sample_rate = nearest_rate(*codec, source.sample_rate);
  encoder->time_base = {1, encoder->sample_rate};
  encoder->sample_fmt = std::ranges::max(
      libav::supported<AVSampleFormat>(*codec, AV_CODEC_CONFIG_SAMPLE_FORMAT), {}, av_get_bytes_per_sample);
  const int per_channel = encoder->sample_rate >= 32000 ? 128'000 : 48'000;
  encoder->bit_rate = per_channel * source.ch_layout.nb_channels;
  encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  libav::check(avcodec_open2(encoder.get(), nullptr, nullptr), setting.output, failure);
  return encoder;
}

class AudioConverter : public Carrier {
 public:
  explicit AudioConverter(const CarrierSetting& setting)
      : output_(setting.output),
        encoder_(open_encoder(setting)),
        track_(setting.stream, {encoder_->sample_rate, encoder_->ch_layout, encoder_->sample_fmt}, output_),
        position_(setting.window.origin_in(encoder_->time_base)),
        end_(setting.window.end_in(encoder_->time_base)) {}

  libav::Parameters parameters() const override { return libav::parameters_of(*encoder_); }
  AVRational time_base() const override { return encoder_->time_base; }

  void carry(AVPacket* packet, const PacketSink& sink) override {
    if (position_ < end_) track_.add(packet);
    track_.take(position_, 0);
    const int block = encoder_->frame_size > 0 ? encoder_->frame_size : 1024;
    while (const auto held = track_.held()) {
      // Short gaps are filled with silence. The start, and long gaps, are left to the timestamps.
      if (!started_ || held->first - position_ > 10 * encoder_->sample_rate)
        position_ = std::max(position_, held->first);
      const auto count =
          static_cast<int>(std::clamp<std::int64_t>(std::min(held->second, end_) - position_, 0, block));
      if (count == 0 || (count < block && packet)) break;
      encode(*encoder_, track_.take(position_, count).get(), sink, output_);
      position_ += count;
      started_ = true;
    }
    if (!packet) encode(*encoder_, nullptr, sink, output_);
  }

 private:
  std::filesystem::path output_;
  libav::Codec encoder_;
  SoundTrack track_;
  std::int64_t position_;
  std::int64_t end_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Carrier> make_audio_converter(const CarrierSetting& setting) {
  return std::make_unique<AudioConverter>(setting);
}

}  // namespace revisage
