#pragma once

#include <deque>
#include <optional>

#include "core/media/libav.h"

extern "C" {
#include <libswresample/swresample.h>
}

namespace revisage {

/// Decodes an audio stream onto a time line, on which a sample's position is its time multiplied by the rate.
/// Where packets are missing or damaged there is silence, so what follows stays in sync.
class SoundTrack {
 public:
  struct Format {
    int rate;
    AVChannelLayout layout;  ///< One of the standard layouts.
    AVSampleFormat samples;
  };

  SoundTrack(const AVStream& stream, const Format& format, const std::filesystem::path& path);

  /// Null at the end of the stream.
  void add(const AVPacket* packet);

  /// The positions of the first sample that is held, and after the last. Nothing while none is held.
  std::optional<std::pair<std::int64_t, std::int64_t>> held() const;

  /// The samples from `position` on. All before their end are then forgotten.
  libav::Frame take(std::int64_t position, int count);

  /// Forgets everything, after a seek.
  void restart();

 private:
  libav::Frame make_frame() const;
  void resample(AVFrame* decoded);

  Format format_;
  AVRational time_base_;
  libav::Codec decoder_;
  std::unique_ptr<SwrContext, libav::FreedBy<swr_free>> resampler_;
  std::deque<libav::Frame> pieces_;
  std::optional<std::int64_t> next_;  ///< Where the next piece goes if there is no gap.
};

}  // namespace revisage
