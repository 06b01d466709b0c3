#pragma once

#include <cstdint>
#include <vector>

#include "core/base/task.h"
#include "core/media/demuxer.h"

namespace revisage {

/// What the container says about one packet of the video.
struct PacketEntry {
  std::int64_t pts = AV_NOPTS_VALUE;
  std::int64_t dts = AV_NOPTS_VALUE;
  std::int64_t position = -1;
  std::int64_t duration = 0;
  int size = 0;
  int frame = -1;  ///< The frame that it shows, if any. FrameIndex fills it in.
  bool key = false;
  bool hidden = false;  ///< Has to be decoded, but is not shown: cut off by an edit list, say.
  bool corrupt = false;
  bool new_parameters = false;  ///< The container gives the codec another configuration from here on.
};

/// Every packet of the stream `video`, in decoding order. Throws if the file is truncated.
std::vector<PacketEntry> scan_packets(const MediaLocation& location, const Demuxer& details,
                                      const AVStream& video, const Task& task);

}  // namespace revisage
