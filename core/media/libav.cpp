#include "core/media/libav.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/image/cores.h"

namespace revisage::libav {
namespace {

// Failures reach the user as one line of ours, so libav's own log stays shut.
[[maybe_unused]] const bool silenced = (av_log_set_level(AV_LOG_QUIET), true);

}  // namespace

Frame make_frame() {
  return Frame(allocated(av_frame_alloc()));
}

Frame make_frame(AVPixelFormat format, int width, int height) {
  Frame frame = make_frame();
  frame->format = format;
  frame->width = width;
  frame->height = height;
  if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
  return frame;
}

Frame clone(const AVFrame& frame) {
  return Frame(allocated(av_frame_clone(&frame)));
}

Packet make_packet() {
  return Packet(allocated(av_packet_alloc()));
}

Packet make_packet(std::span<const std::uint8_t> bytes) {
  Packet packet = make_packet();
  if (av_new_packet(packet.get(), static_cast<int>(bytes.size())) < 0) throw std::bad_alloc();
  std::ranges::copy(bytes, packet->data);
  return packet;
}

Parameters clone(const AVCodecParameters& parameters) {
  Parameters copy(allocated(avcodec_parameters_alloc()));
  if (avcodec_parameters_copy(copy.get(), &parameters) < 0) throw std::bad_alloc();
  return copy;
}

Parameters parameters_of(const AVCodecContext& codec) {
  Parameters parameters(allocated(avcodec_parameters_alloc()));
  if (avcodec_parameters_from_context(parameters.get(), &codec) < 0) throw std::bad_alloc();
  return parameters;
}

void set_extradata(AVCodecParameters& parameters, std::span<const std::uint8_t> bytes) {
  auto* copy = static_cast<std::uint8_t*>(allocated(av_mallocz(bytes.size() + AV_INPUT_BUFFER_PADDING_SIZE)));
  std::ranges::copy(bytes, copy);
  av_free(parameters.extradata);
  parameters.extradata = copy;
  parameters.extradata_size = static_cast<int>(bytes.size());
}

void attach(AVPacket& packet, AVPacketSideDataType type, std::span<const std::uint8_t> bytes) {
  std::ranges::copy(bytes, allocated(av_packet_new_side_data(&packet, type, bytes.size())));
}

std::string tag(const AVDictionary* metadata, const char* key) {
  const AVDictionaryEntry* entry = av_dict_get(metadata, key, nullptr, 0);
  return entry ? entry->value : "";
}

std::string file_url(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return "file:" + std::string(text.begin(), text.end());
}

std::string describe(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

void check(int status, const std::filesystem::path& file, const std::string& failure) {
  if (status < 0) throw Error(file, failure + ": " + describe(status));
}

int codec_threads() {
  // Each thread holds frames of its own, so a large machine must not mean a large footprint.
  return std::clamp(core_count(), 1, 6);
}

Codec make_decoder(const AVCodecParameters& parameters, AVRational time_base, const AVCodec* codec) {
  if (!codec) codec = avcodec_find_decoder(parameters.codec_id);
  if (!codec) return nullptr;
  Codec decoder(allocated(avcodec_alloc_context3(codec)));
  if (avcodec_parameters_to_context(decoder.get(), &parameters) < 0) throw std::bad_alloc();
  decoder->pkt_timebase = time_base;
  return decoder;
}

}  // namespace revisage::libav
