#pragma once

#include <functional>

#include "core/media/libav.h"

namespace revisage {

/// Turns a stream's packets into pictures, and carries on past those that it cannot decode.
class VideoDecoder {
 public:
  /// `next_packet` fills in a packet, or returns false at the end.
  using Supply = std::function<bool(AVPacket&)>;

  VideoDecoder(const AVStream& stream, const std::filesystem::path& path, int threads);

  /// Null once the packets and the decoder have both run dry. A picture has its packet's pts and opaque.
  libav::Frame next(const Supply& next_packet);

  /// Forgets everything, after a seek.
  void restart();

  AVCodecContext& context() const { return *codec_; }

 private:
  libav::Codec codec_;
  libav::Packet packet_ = libav::make_packet();
  bool draining_ = false;
};

}  // namespace revisage
