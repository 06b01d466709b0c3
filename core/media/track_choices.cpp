#include <format>
#include <map>

#include "core/media/output_file.h"
#include "core/media/tracks.h"

namespace revisage {
namespace {

using Action = TrackChoice::Action;

/// The muxer writes these anew from the timecode tag and the chapters.
bool is_rebuilt(const AVStream& stream, const AVFormatContext& file) {
  const AVCodecParameters& codec = *stream.codecpar;
  return codec.codec_type == AVMEDIA_TYPE_DATA &&
         (codec.codec_tag == MKTAG('t', 'm', 'c', 'd') ||
          (codec.codec_id == AV_CODEC_ID_BIN_DATA && codec.codec_tag == MKTAG('t', 'e', 'x', 't') &&
           file.nb_chapters > 0));
}

/// A broadcast may announce a track that it never sends.
bool is_vacant(const AVCodecParameters& codec) {
  return codec.codec_type == AVMEDIA_TYPE_AUDIO &&
         (codec.sample_rate == 0 || codec.ch_layout.nb_channels == 0);
}

bool is_essential(const AVCodecParameters& codec) {
  return (codec.codec_type == AVMEDIA_TYPE_AUDIO || codec.codec_type == AVMEDIA_TYPE_SUBTITLE) &&
         !is_vacant(codec);
}

std::string kind_of(const AVStream& stream) {
  if (is_cover_art(stream)) return "Cover art";
  switch (stream.codecpar->codec_type) {
    case AVMEDIA_TYPE_VIDEO:
      return "Other video";
    case AVMEDIA_TYPE_AUDIO:
      return "Audio";
    case AVMEDIA_TYPE_SUBTITLE:
      return "Subtitles";
    case AVMEDIA_TYPE_ATTACHMENT:
      return "Attachment";
    default:
      return "Data";
  }
}

std::string name_of(const AVStream& stream, int number) {
  const std::string language = libav::tag(stream.metadata, "language");
  const bool is_known = !language.empty() && language != "und";
  return std::format("{} {} ({}{})", kind_of(stream), number, avcodec_get_name(stream.codecpar->codec_id),
                     is_known ? ", " + language : "");
}

/// What is worth trying for a stream, the most faithful first.
std::vector<TrackChoice> candidates(const AVStream& stream, const Container& container, bool same_container) {
  const AVCodecParameters& codec = *stream.codecpar;
  const TrackChoice copy{stream.index, Action::copy, codec.codec_id};
  if (is_vacant(codec)) return {};
  if (is_cover_art(stream) || codec.codec_type == AVMEDIA_TYPE_ATTACHMENT) {
    if (container.is("matroska")) return {{stream.index, Action::attach, codec.codec_id}};
    return is_cover_art(stream) && container.is("mp4") ? std::vector{copy} : std::vector<TrackChoice>();
  }
  std::vector<TrackChoice> choices;
  if ((same_container && codec.codec_id != AV_CODEC_ID_NONE) || container.holds(codec.codec_id))
    choices.push_back(copy);
  const AVCodecID fallback = container.default_codec(codec.codec_type);
  if (is_essential(codec) && fallback != AV_CODEC_ID_NONE)
    choices.push_back({stream.index, Action::convert, fallback});
  return choices;
}

bool works(const CarrierSetting& setting) {
  try {
    OutputFile file(setting.container, setting.output);
    const auto carrier = make_carrier(setting);
    file.add_stream(*carrier->parameters(), carrier->time_base(), setting.stream);
    file.begin({});
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

TrackChoices choose_tracks(const Video::Source& source, const ExportSettings& settings,
                           const Container& container) {
  TrackChoices choices;
  std::map<std::string, int> counts;
  const AVFormatContext& file = source.details.context();
  const bool same_container = find_container(source.location.path) == &container;
  const bool video_only = settings.patch_only || container.is_picture();
  for (const AVStream* stream : libav::streams_of(file)) {
    if (stream == &source.stream() || is_rebuilt(*stream, file)) continue;
    StreamFate fate{name_of(*stream, ++counts[kind_of(*stream)]), "left out", !settings.patch_only};
    std::vector<TrackChoice> options;
    if (!video_only) options = candidates(*stream, container, same_container);
    const auto choice = std::ranges::find_if(options, [&](const TrackChoice& option) {
      return option.action == Action::attach || is_cover_art(*stream) ||
             works({*stream, option, {}, container, settings.output});
    });
    if (choice != options.end()) {
      choices.kept.push_back(*choice);
      const bool converted = choice->action == Action::convert;
      const bool unmasked = kind_of(*stream) == "Other video";
      fate.fate = converted ? std::string("converted to ") + avcodec_get_name(choice->codec) : "copied";
      if (unmasked) fate.fate += ", with nothing removed from it";
      fate.is_surprise = converted || unmasked;
    } else if (is_essential(*stream->codecpar) && !video_only) {
      throw Error(settings.output, std::format("that kind of file cannot hold {}; use .mkv", fate.stream));
    }
    choices.fates.push_back(std::move(fate));
  }
  if (file.nb_chapters > 0 && !settings.patch_only) {
    const bool kept = container.is("mp4,mov,matroska,webm,asf");
    choices.fates.push_back({"Chapters", kept ? "copied" : "left out", !kept});
  }
  return choices;
}

}  // namespace revisage
