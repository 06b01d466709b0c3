#pragma once
// The streams other than the main video: sound, subtitles, cover art, fonts and data.

#include <limits>
#include <optional>
#include <vector>

#include "core/media/containers.h"
#include "core/media/export_plan.h"
#include "core/media/video_encoder.h"

namespace revisage {

/// The stretch of the source's clock that is exported, in microseconds. `origin` becomes time 0.
struct TimeWindow {
  std::int64_t origin = 0;
  std::optional<std::int64_t> end;  ///< Nothing if the export runs to the end of the file.

  std::int64_t origin_in(AVRational time_base) const {
    return av_rescale_q(origin, AV_TIME_BASE_Q, time_base);
  }
  std::int64_t end_in(AVRational time_base) const {
    return end ? av_rescale_q(*end, AV_TIME_BASE_Q, time_base) : std::numeric_limits<std::int64_t>::max();
  }
};

struct TrackChoice {
  enum class Action { copy, convert, attach };
  int stream = 0;
  Action action = Action::copy;
  AVCodecID codec = AV_CODEC_ID_NONE;
};

struct TrackChoices {
  std::vector<TrackChoice> kept;
  std::vector<StreamFate> fates;
};

/// Throws if sound or subtitles would be lost from a video file.
TrackChoices choose_tracks(const Video::Source& source, const ExportSettings& settings,
                           const Container& container);

/// Takes one stream's packets into the output. Those that it passes on keep the source's clock.
class Carrier {
 public:
  virtual ~Carrier() = default;

  virtual libav::Parameters parameters() const = 0;
  virtual AVRational time_base() const = 0;

  /// `packet` is null at the end.
  virtual void carry(AVPacket* packet, const PacketSink& sink) = 0;
};

struct CarrierSetting {
  const AVStream& stream;
  TrackChoice choice;
  TimeWindow window;
  const Container& container;
  std::filesystem::path output;
};

std::unique_ptr<Carrier> make_carrier(const CarrierSetting& setting);
std::unique_ptr<Carrier> make_audio_converter(const CarrierSetting& setting);

}  // namespace revisage
