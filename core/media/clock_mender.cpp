#include "core/media/clock_mender.h"

namespace revisage {

void ClockMender::mend(AVPacket& packet, const AVStream& stream) {
  constexpr std::int64_t second = AV_TIME_BASE;
  const auto microseconds = [&](std::int64_t ticks) {
    return av_rescale_q(ticks, stream.time_base, AV_TIME_BASE_Q);
  };
  const AVMediaType type = stream.codecpar->codec_type;
  std::int64_t offset = latest_offset_;
  if (type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_AUDIO) {
    if (packet.dts != AV_NOPTS_VALUE) {
      const std::int64_t time = microseconds(packet.dts);
      Clock& clock = clocks_.try_emplace(stream.index, latest_offset_, time + latest_offset_).first->second;
      const auto follows_on = [&](std::int64_t shift) {
        const std::int64_t gap = time + shift - clock.expected;
        return gap > -second / 2 && gap < 60 * second;
      };
      // The first stream to meet a jump measures it and the others follow, which keeps them in sync.
      if (!follows_on(clock.offset)) {
        if (!follows_on(latest_offset_)) latest_offset_ = clock.expected - time;
        clock.offset = latest_offset_;
      }
      clock.expected = time + clock.offset + microseconds(packet.duration);
    }
    if (const auto clock = clocks_.find(stream.index); clock != clocks_.end()) offset = clock->second.offset;
  }
  for (std::int64_t* time : {&packet.pts, &packet.dts}) {
    if (*time != AV_NOPTS_VALUE) *time += av_rescale_q(offset, AV_TIME_BASE_Q, stream.time_base);
  }
}

}  // namespace revisage
