#pragma once

#include "core/media/demuxer.h"
#include "core/media/frame_index.h"
#include "core/media/orientation.h"
#include "core/media/video.h"

namespace revisage {

/// All that is known about an open video, for this module's own use.
struct Video::Source {
  MediaLocation location;
  Demuxer details;  ///< Holds the streams' descriptions. Nothing is read from it.
  FrameIndex index;
  /// The format, size and tags that every frame is given. It has side data, but no samples.
  libav::Frame model;
  Orientation orientation;
  std::uint64_t fingerprint = 0;

  const AVStream& stream() const { return details.main_video(); }
};

/// The video's packets in decoding order, from any keyframe on.
class PacketReader {
 public:
  explicit PacketReader(const Video::Source& source);

  /// The number of the packet that read() gives next.
  int position() const { return position_; }

  /// Quick for a keyframe's packet. Any other is reached by reading from a keyframe before it.
  void seek(int packet);

  bool read(AVPacket& packet);

 private:
  void reopen();
  bool jump_to(int packet, int seek_from);
  bool fetch(AVPacket& packet);

  const Video::Source* source_;
  int stream_;
  std::optional<Demuxer> demuxer_;
  libav::Packet held_ = libav::make_packet();  ///< Was read to check where a seek landed.
  bool holding_ = false;
  int position_ = 0;
  /// The codec's configuration where the file has several, and whether the decoder has yet to be told.
  std::vector<std::uint8_t> parameters_;
  bool parameters_due_ = false;
};

}  // namespace revisage
