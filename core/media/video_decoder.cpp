#include "core/media/video_decoder.h"

#include "core/base/error.h"
#include "core/media/media_limits.h"

namespace revisage {
namespace {

/// Only libvpx reads the alpha that WebM keeps beside the picture.
const AVCodec* special_decoder(const AVStream& stream) {
  if (libav::tag(stream.metadata, "alpha_mode") != "1") return nullptr;
  if (stream.codecpar->codec_id == AV_CODEC_ID_VP8) return avcodec_find_decoder_by_name("libvpx");
  if (stream.codecpar->codec_id == AV_CODEC_ID_VP9) return avcodec_find_decoder_by_name("libvpx-vp9");
  return nullptr;
}

}  // namespace

VideoDecoder::VideoDecoder(const AVStream& stream, const std::filesystem::path& path, int threads)
    : codec_(libav::make_decoder(*stream.codecpar, stream.time_base, special_decoder(stream))) {
  const std::string failure =
      std::string("its video codec (") + avcodec_get_name(stream.codecpar->codec_id) + ") is unsupported";
  if (!codec_) throw Error(path, failure);
  codec_->thread_count = threads;
  codec_->max_pixels = max_frame_pixels;
  codec_->flags |= AV_CODEC_FLAG_COPY_OPAQUE | AV_CODEC_FLAG_UNALIGNED;
  libav::check(avcodec_open2(codec_.get(), nullptr, nullptr), path, failure);
}

libav::Frame VideoDecoder::next(const Supply& next_packet) {
  constexpr int patience = 256;  // Each packet still inside a draining decoder can fail once.
  libav::Frame picture = libav::make_frame();
  for (int failures = 0; failures < patience;) {
    int status = avcodec_receive_frame(codec_.get(), picture.get());
    if (status >= 0) return picture;
    if (status == AVERROR_EOF) break;
    if (status == AVERROR(EAGAIN) && !draining_) {
      draining_ = !next_packet(*packet_);
      // An empty packet would tell the decoder that the stream has ended.
      if (draining_ || packet_->size > 0) {
        status = avcodec_send_packet(codec_.get(), draining_ ? nullptr : packet_.get());
      }
      failures = 0;
    }
    if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
    ++failures;
  }
  return nullptr;
}

void VideoDecoder::restart() {
  avcodec_flush_buffers(codec_.get());
  draining_ = false;
}

}  // namespace revisage
