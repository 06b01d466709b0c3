#include "core/media/containers.h"

#include <algorithm>
#include <array>
#include <string_view>

extern "C" {
#include <libavutil/avstring.h>
}

#include "core/base/error.h"
#include "core/base/paths.h"

namespace revisage {
namespace {

constexpr std::array<Container, 15> containers = {{
    {".mp4,.m4v", "mp4", "h264,hevc,av1,vp9,mpeg4,mpeg2video", "aac,mp3,ac3,eac3,opus,flac,alac", "mov_text"},
    {".mov", "mov", "h264,hevc,prores,mpeg4,mpeg2video,mjpeg,png,qtrle",
     "aac,mp3,ac3,eac3,alac,pcm_s16le,pcm_s16be,pcm_s24le,pcm_s24be,pcm_s32le,pcm_f32le,pcm_u8", "mov_text"},
    {".mkv", "matroska", "h264,hevc,av1,vp9,vp8,prores,ffv1,mpeg4,mpeg2video,mjpeg", "flac,*",
     "subrip,ass,webvtt,dvd_subtitle,dvb_subtitle,hdmv_pgs_subtitle"},
    {".webm", "webm", "vp9,av1,vp8", "opus,vorbis", "webvtt"},
    {".avi", "avi", "h264,mpeg4,mjpeg,ffv1,huffyuv,utvideo", "mp3,mp2,ac3,pcm_s16le,pcm_s24le,pcm_u8", ""},
    {".ts,.mts,.m2ts", "mpegts", "h264,hevc,mpeg2video", "aac,mp2,mp3,ac3,eac3,opus,dts", ""},
    {".mpg,.mpeg,.vob", "vob", "mpeg2video,mpeg1video", "mp2,mp3,ac3", ""},
    {".flv", "flv", "h264,flv1", "aac,mp3", ""},
    {".wmv,.asf", "asf", "wmv2", "wmav2", ""},
    {".png", nullptr, "png", "", ""},
    {".jpg,.jpeg", nullptr, "mjpeg", "", ""},
    {".tif,.tiff", nullptr, "tiff", "", ""},
    {".bmp", nullptr, "bmp", "", ""},
    {".dpx", nullptr, "dpx", "", ""},
    {".exr", nullptr, "exr", "", ""},
}};

const char* list_for(const Container& container, AVMediaType type) {
  if (type == AVMEDIA_TYPE_VIDEO) return container.video;
  if (type == AVMEDIA_TYPE_AUDIO) return container.audio;
  return type == AVMEDIA_TYPE_SUBTITLE ? container.subtitles : "";
}

std::string first_of(std::string_view list) {
  return std::string(list.substr(0, list.find(',')));
}

}  // namespace

bool Container::is(const char* muxers) const {
  return muxer && av_match_name(muxer, muxers) != 0;
}

bool Container::holds(AVCodecID codec) const {
  const char* list = list_for(*this, avcodec_get_type(codec));
  if (av_match_name(avcodec_get_name(codec), list) != 0) return true;
  return std::string_view(list).ends_with('*') &&
         avformat_query_codec(av_guess_format(muxer, nullptr, nullptr), codec, FF_COMPLIANCE_NORMAL) == 1;
}

bool Container::holds_orientation() const {
  return is_picture() ? holds(AV_CODEC_ID_MJPEG) : is("mp4,mov,matroska");
}

AVCodecID Container::default_codec(AVMediaType type) const {
  const AVCodecDescriptor* codec = avcodec_descriptor_get_by_name(first_of(list_for(*this, type)).c_str());
  return codec ? codec->id : AV_CODEC_ID_NONE;
}

const Container* find_container(const std::filesystem::path& name) {
  const std::string extension = lower_case_extension(name);
  if (extension.empty() || extension.find(',') != std::string::npos) return nullptr;
  const auto* found = std::ranges::find_if(containers, [&](const Container& container) {
    return av_match_name(extension.c_str(), container.extensions) != 0;
  });
  return found == containers.end() ? nullptr : found;
}

const Container& container_for(const std::filesystem::path& output) {
  if (const Container* container = find_container(output)) return *container;
  std::string choices;
  for (const Container& container : containers) choices += " " + first_of(container.extensions);
  throw Error(output, "that kind of file cannot be written; end the name in one of" + choices);
}

}  // namespace revisage
