#pragma once

#include <cstdint>
#include <map>

#include "core/media/libav.h"

namespace revisage {

/// Closes the jumps in the clock of an MPEG stream, which come where recordings were joined. It must be
/// given every packet of the file, in order.
class ClockMender {
 public:
  void mend(AVPacket& packet, const AVStream& stream);

 private:
  /// In microseconds.
  struct Clock {
    std::int64_t offset = 0;
    std::int64_t expected = 0;
  };

  std::map<int, Clock> clocks_;
  std::int64_t latest_offset_ = 0;
};

}  // namespace revisage
