#include "core/media/audio_reader.h"

#include <cmath>

#include "core/media/sound_track.h"
#include "core/media/video_source.h"

namespace revisage {
namespace {

const AVStream& main_audio(const Demuxer& file) {
  const int index = av_find_best_stream(&file.context(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
  if (index < 0) throw Error(file.path(), "has no sound in it");
  return file.stream(index);
}

SoundTrack::Format interleaved_floats(int rate, int channels) {
  SoundTrack::Format format{.rate = rate, .samples = AV_SAMPLE_FMT_FLT};
  av_channel_layout_default(&format.layout, channels);
  return format;
}

}  // namespace

struct AudioReader::State {
  State(const Video::Source& source, int rate, int channels)
      : file(source.location, Demuxer::Purpose::streams),
        stream(main_audio(file)),
        format(interleaved_floats(rate, channels)),
        track(stream, format, file.path()),
        origin(av_rescale_q(source.index.times.front(), source.stream().time_base, {1, rate})),
        position(origin) {}

  Demuxer file;
  const AVStream& stream;
  SoundTrack::Format format;
  SoundTrack track;
  std::int64_t origin;
  std::int64_t position;
  bool ended = false;
};

AudioReader::AudioReader(const Video& video, int sample_rate, int channels)
    : state_(std::make_unique<State>(video.source(), sample_rate, channels)) {}

AudioReader::~AudioReader() = default;

void AudioReader::seek(double seconds) {
  State& s = *state_;
  s.position = s.origin + std::llround(seconds * s.format.rate);
  // Decoders need a run-up, and some containers land late.
  const std::int64_t time = av_rescale_q(s.position - s.format.rate / 2, {1, s.format.rate}, AV_TIME_BASE_Q);
  AVFormatContext& file = s.file.context();
  if (av_seek_frame(&file, -1, time, AVSEEK_FLAG_BACKWARD) < 0) av_seek_frame(&file, -1, time, 0);
  s.track.restart();
  s.ended = false;
}

std::vector<float> AudioReader::read(int count) {
  State& s = *state_;
  const libav::Packet packet = libav::make_packet();
  while (!s.ended && (!s.track.held() || s.track.held()->second < s.position + count)) {
    s.ended = !s.file.read(*packet);
    if (!s.ended && packet->stream_index != s.stream.index) continue;
    s.track.add(s.ended ? nullptr : packet.get());
    s.track.take(s.position, 0);
  }
  const libav::Frame frame = s.track.take(s.position, count);
  s.position += count;
  const auto* samples = reinterpret_cast<const float*>(frame->data[0]);
  return {samples, samples + static_cast<std::ptrdiff_t>(count) * s.format.layout.nb_channels};
}

}  // namespace revisage
