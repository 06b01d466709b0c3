#pragma once

#include <memory>
#include <vector>

#include "core/media/video.h"

namespace revisage {

/// The main sound track of a video, for playback. One reader serves one thread.
class AudioReader {
 public:
  /// Mixes and resamples to what is asked for. Throws unless the video has audio that can be decoded.
  AudioReader(const Video& video, int sample_rate, int channels);
  ~AudioReader();

  /// `seconds` counts from the first frame, as Video::time_of() does. Reading starts at 0.
  void seek(double seconds);

  /// The next `count` samples of each channel, interleaved, in -1..1. Where the file has no sound, before
  /// its start and after its end too, they are silent.
  std::vector<float> read(int count);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace revisage
