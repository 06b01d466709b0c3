#include "core/media/sound_track.h"

#include <algorithm>

#include "core/base/error.h"

namespace revisage {

SoundTrack::SoundTrack(const AVStream& stream, const Format& format, const std::filesystem::path& path)
    : format_(format),
      time_base_(stream.time_base),
      decoder_(libav::make_decoder(*stream.codecpar, stream.time_base)),
      resampler_(libav::allocated(swr_alloc())) {
  const std::string failure =
      std::string("its audio codec (") + avcodec_get_name(stream.codecpar->codec_id) + ") is unsupported";
  if (!decoder_) throw Error(path, failure);
  libav::check(avcodec_open2(decoder_.get(), nullptr, nullptr), path, failure);
}

libav::Frame SoundTrack::make_frame() const {
  libav::Frame frame = libav::make_frame();
  frame->format = format_.samples;
  frame->sample_rate = format_.rate;
  frame->ch_layout = format_.layout;
  return frame;
}

void SoundTrack::add(const AVPacket* packet) {
  if (packet && packet->size == 0) return;
  if (avcodec_send_packet(decoder_.get(), packet) >= 0) {
    const libav::Frame decoded = libav::make_frame();
    while (avcodec_receive_frame(decoder_.get(), decoded.get()) >= 0) resample(decoded.get());
  }
  if (!packet && swr_is_initialized(resampler_.get()) != 0) resample(nullptr);
}

void SoundTrack::resample(AVFrame* decoded) {
  if (decoded && decoded->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
    av_channel_layout_default(&decoded->ch_layout, decoded->ch_layout.nb_channels);
  }
  libav::Frame piece = make_frame();
  int status = swr_convert_frame(resampler_.get(), piece.get(), decoded);
  if (status == AVERROR_INPUT_CHANGED) {
    swr_close(resampler_.get());
    status = swr_convert_frame(resampler_.get(), piece.get(), decoded);
  }
  if (status < 0 || piece->nb_samples == 0) return;

  piece->pts = next_.value_or(0);
  if (decoded && decoded->pts != AV_NOPTS_VALUE) {
    // Timestamps are rounded, often to milliseconds, so only a real gap or overlap moves a piece.
    const std::int64_t stamped = av_rescale_q(decoded->pts, time_base_, {1, format_.rate});
    if (!next_ || std::abs(stamped - *next_) > format_.rate / 60) piece->pts = stamped;
  }
  next_ = piece->pts + piece->nb_samples;
  pieces_.push_back(std::move(piece));
}

std::optional<std::pair<std::int64_t, std::int64_t>> SoundTrack::held() const {
  if (pieces_.empty()) return std::nullopt;
  return std::pair(pieces_.front()->pts, *next_);
}

libav::Frame SoundTrack::take(std::int64_t position, int count) {
  const std::int64_t end = position + count;
  const int channels = format_.layout.nb_channels;
  libav::Frame frame = make_frame();
  if (count > 0) {
    frame->nb_samples = count;
    frame->pts = position;
    if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
    av_samples_set_silence(frame->extended_data, 0, count, channels, format_.samples);
  }
  for (const libav::Frame& piece : pieces_) {
    const std::int64_t first = std::max(position, piece->pts);
    const std::int64_t shared = std::min(end, piece->pts + piece->nb_samples) - first;
    if (shared <= 0) continue;
    av_samples_copy(frame->extended_data, piece->extended_data, static_cast<int>(first - position),
                    static_cast<int>(first - piece->pts), static_cast<int>(shared), channels,
                    format_.samples);
  }
  std::erase_if(pieces_, [&](const libav::Frame& piece) { return piece->pts + piece->nb_samples <= end; });
  return frame;
}

void SoundTrack::restart() {
  avcodec_flush_buffers(decoder_.get());
  swr_close(resampler_.get());
  pieces_.clear();
  next_.reset();
}

}  // namespace revisage
