#pragma once

#include <functional>

#include "core/media/video_recipe.h"

namespace revisage {

using PacketSink = std::function<void(AVPacket&)>;

/// Gives `frame`, or null at the end, to an encoder, and passes on the packets that are then ready.
void encode(AVCodecContext& encoder, const AVFrame* frame, const PacketSink& sink,
            const std::filesystem::path& output);

/// One run of an encoder. It starts with a keyframe and needs nothing from any other run, so runs of the
/// same recipe can be joined. A packet's pts is its frame's number.
class VideoEncoder {
 public:
  VideoEncoder(VideoRecipe recipe, std::filesystem::path output);

  const AVCodecContext& context() const { return *codec_; }

  void add(const VideoFrame& frame, int number, const PacketSink& sink);
  void finish(const PacketSink& sink);

 private:
  VideoRecipe recipe_;
  std::filesystem::path output_;
  libav::Codec codec_;
};

}  // namespace revisage
