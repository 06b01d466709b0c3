#pragma once

#include <cstdint>
#include <vector>

#include "core/media/packet_scan.h"

namespace revisage {

/// Which packet shows which frame, and when. Packets count in decoding order, and times are in the
/// stream's time base.
struct FrameIndex {
  std::vector<PacketEntry> packets;
  std::vector<int> packet_of_frame;
  std::vector<std::int64_t> times;   ///< Rising; one for each frame, then the end of the last.
  std::vector<int> keyframes;        ///< Rising: the frames that decoding can start at.
  bool ordered_by_decoding = false;  ///< The container's timestamps did not tell the order of the frames.

  int frame_count() const { return static_cast<int>(packet_of_frame.size()); }
};

struct IndexedVideo {
  FrameIndex index;
  libav::Frame first_picture;
};

/// Reads the packets' timestamps, and decodes the whole stream only where those do not tell the order.
IndexedVideo index_video(const MediaLocation& location, const Demuxer& details, const Task& task);

}  // namespace revisage
