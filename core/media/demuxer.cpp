#include "core/media/demuxer.h"

#include <format>
#include <vector>

extern "C" {
#include <libavutil/avstring.h>
}

#include "core/base/error.h"
#include "core/media/media_limits.h"

namespace revisage {
namespace {

void check_size_limit(const AVCodecParameters& video, const std::filesystem::path& path) {
  if (std::max(video.width, video.height) > max_frame_side ||
      std::int64_t{video.width} * video.height > max_frame_pixels) {
    throw Error(path, std::format("frames of {}x{} are over the limit of {} megapixels and {} pixels a side",
                                  video.width, video.height, max_frame_pixels / 1'000'000, max_frame_side));
  }
}

}  // namespace

MediaLocation MediaLocation::find(const std::filesystem::path& path) {
  MediaLocation location{path, ImageSequence::find(path)};
  if (location.sequence) return location;
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) throw Error(path, "cannot be read: " + error.message());
  if (!std::filesystem::is_regular_file(status)) throw Error(path, "is not a regular file");
  if (std::filesystem::file_size(path, error) == 0) throw Error(path, "the file is empty");
  return location;
}

Demuxer::Demuxer(const MediaLocation& location, Purpose purpose, AVIOContext* input) : path_(location.path) {
  libav::Options options;
  options.set("protocol_whitelist", "file");
  options.set("pattern_type", location.sequence ? "sequence" : "none");
  if (location.sequence) options.set("start_number", location.sequence->first_number);
  const std::string url =
      location.sequence ? "file:" + location.sequence->escaped_pattern() : libav::file_url(path_);

  AVFormatContext* context = libav::allocated(avformat_alloc_context());
  context->pb = input;
  const AVInputFormat* format = location.sequence ? av_find_input_format("image2") : nullptr;
  const int status = avformat_open_input(&context, url.c_str(), format, options.get());
  if (status == AVERROR_INVALIDDATA || status == AVERROR_EOF || status == AVERROR(EINVAL)) {
    throw Error(path_, "is not a video or a picture, or is damaged or truncated");
  }
  libav::check(status, path_, "cannot be read");
  context_.reset(context);
  if (purpose == Purpose::streams || !(is_format("mov") || is_format("matroska"))) find_stream_details();
}

void Demuxer::find_stream_details() {
  // This decodes, so the limit on the frame size has to hold already.
  std::vector<AVDictionary*> options(context_->nb_streams);
  for (AVDictionary*& stream : options) av_dict_set_int(&stream, "max_pixels", max_frame_pixels, 0);
  const int status = avformat_find_stream_info(context_.get(), options.empty() ? nullptr : options.data());
  for (AVDictionary*& stream : options) av_dict_free(&stream);
  libav::check(status, path_, "is damaged or truncated");
}

bool Demuxer::is_format(const char* name) const {
  return av_match_name(name, context_->iformat->name) != 0;
}

AVStream& Demuxer::main_video() const {
  const auto is_default = [](const AVStream* s) { return (s->disposition & AV_DISPOSITION_DEFAULT) != 0; };
  AVStream* best = nullptr;
  for (AVStream* stream : libav::streams_of(*context_)) {
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO || is_cover_art(*stream)) continue;
    if (!best || (is_default(stream) && !is_default(best))) best = stream;
  }
  // libav offers to draw text files as terminal art.
  if (!best || is_format("tty")) throw Error(path_, "has no video in it");
  check_size_limit(*best->codecpar, path_);
  return *best;
}

void Demuxer::mend_clock() {
  if ((context_->iformat->flags & AVFMT_TS_DISCONT) != 0) mender_.emplace();
}

void Demuxer::keep_only(int stream) {
  only_stream_ = stream;
  if (mender_) return;  // It has to see every stream.
  for (AVStream* other : libav::streams_of(*context_)) {
    if (other->index != stream) other->discard = AVDISCARD_ALL;
  }
}

bool Demuxer::read(AVPacket& packet) {
  constexpr int patience = 1000;
  for (int failures = 0;;) {
    av_packet_unref(&packet);
    const int status = av_read_frame(context_.get(), &packet);
    if (status >= 0) {
      if (mender_) mender_->mend(packet, stream(packet.stream_index));
      const bool kept = only_stream_ < 0 ? stream(packet.stream_index).discard != AVDISCARD_ALL
                                         : packet.stream_index == only_stream_;
      if (kept) return true;
      continue;
    }
    AVIOContext* file = context_->pb;
    if (file) libav::check(file->error == AVERROR_EOF ? 0 : file->error, path_, "cannot be read");
    if (status == AVERROR_EOF || (file && avio_feof(file))) return false;
    if (++failures == patience) libav::check(status, path_, "is too damaged to be read to its end");
  }
}

bool is_cover_art(const AVStream& stream) {
  return (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
}

}  // namespace revisage
