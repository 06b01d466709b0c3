#pragma once
// Owning handles for libav's objects. Only this module's own files include it.

#include <filesystem>
#include <memory>
#include <span>
#include <string>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

namespace revisage::libav {

template <auto Free>
struct FreedBy {
  void operator()(auto* object) const { Free(&object); }
};

using Frame = std::unique_ptr<AVFrame, FreedBy<av_frame_free>>;
using Packet = std::unique_ptr<AVPacket, FreedBy<av_packet_free>>;
using Codec = std::unique_ptr<AVCodecContext, FreedBy<avcodec_free_context>>;
using Parameters = std::unique_ptr<AVCodecParameters, FreedBy<avcodec_parameters_free>>;

template <class Object>
Object* allocated(Object* object) {
  if (!object) throw std::bad_alloc();
  return object;
}

Frame make_frame();
Frame make_frame(AVPixelFormat format, int width, int height);
/// Another reference to the same samples.
Frame clone(const AVFrame& frame);
Packet make_packet();
Packet make_packet(std::span<const std::uint8_t> bytes);
Parameters clone(const AVCodecParameters& parameters);
Parameters parameters_of(const AVCodecContext& codec);

inline std::span<const std::uint8_t> bytes_of(const AVPacket& packet) {
  return {packet.data, static_cast<std::size_t>(packet.size)};
}

inline std::span<const std::uint8_t> extradata_of(const auto& codec) {
  return {codec.extradata, static_cast<std::size_t>(codec.extradata_size)};
}

void set_extradata(AVCodecParameters& parameters, std::span<const std::uint8_t> bytes);
void attach(AVPacket& packet, AVPacketSideDataType type, std::span<const std::uint8_t> bytes);

/// The values that an encoder allows for a setting. Empty if it allows any.
template <class Value>
std::span<const Value> supported(const AVCodec& codec, AVCodecConfig setting) {
  const void* values = nullptr;
  int count = 0;
  avcodec_get_supported_config(nullptr, &codec, setting, 0, &values, &count);
  return {static_cast<const Value*>(values), static_cast<std::size_t>(count)};
}

inline std::span<AVStream* const> streams_of(const AVFormatContext& context) {
  return {context.streams, context.nb_streams};
}

/// Options for a libav call, which takes out those that it knows.
class Options {
 public:
  Options() = default;
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  ~Options() { av_dict_free(&entries_); }

  void set(const char* key, const std::string& value) { av_dict_set(&entries_, key, value.c_str(), 0); }
  void set(const char* key, std::int64_t value) { av_dict_set_int(&entries_, key, value, 0); }
  AVDictionary** get() { return &entries_; }

 private:
  AVDictionary* entries_ = nullptr;
};

/// The value of a metadata entry, or "".
std::string tag(const AVDictionary* metadata, const char* key);

/// Names `path` so that libav cannot take any part of it for a protocol.
std::string file_url(const std::filesystem::path& path);

std::string describe(int status);

/// Throws "FILE: FAILURE: what libav says" if `status` is an error.
void check(int status, const std::filesystem::path& file, const std::string& failure);

/// How many threads a codec may use.
int codec_threads();

/// A decoder for the stream that is set up, but not yet opened. Null if there is none.
Codec make_decoder(const AVCodecParameters& parameters, AVRational time_base, const AVCodec* codec = nullptr);

}  // namespace revisage::libav
