#pragma once

#include <filesystem>
#include <optional>

#include "core/media/clock_mender.h"
#include "core/media/image_sequence.h"
#include "core/media/libav.h"

namespace revisage {

/// Where media is: a file, or numbered pictures.
struct MediaLocation {
  std::filesystem::path path;
  std::optional<ImageSequence> sequence;

  /// Throws unless there is something to open.
  static MediaLocation find(const std::filesystem::path& path);
};

/// An open container. Nothing in it can make libav use a protocol other than "file".
class Demuxer {
 public:
  enum class Purpose {
    streams,  ///< All that libav can find out about the streams, which takes some decoding.
    packets,  ///< Only what reading packets needs.
  };

  /// `input`, if given, is read in place of the file, and outlives the demuxer.
  Demuxer(const MediaLocation& location, Purpose purpose, AVIOContext* input = nullptr);

  AVFormatContext& context() const { return *context_; }
  AVStream& stream(int index) const { return *context_->streams[index]; }
  bool is_format(const char* name) const;
  const std::filesystem::path& path() const { return path_; }

  /// The main moving picture: not cover art. Throws if there is none.
  AVStream& main_video() const;

  /// For reading from start to end, with no seek: timestamps then run on across jumps in the file's clock.
  void mend_clock();

  void keep_only(int stream);

  /// The next packet of the streams that are kept, stepping over damage. False at the end of the file.
  bool read(AVPacket& packet);

 private:
  void find_stream_details();

  std::filesystem::path path_;
  std::unique_ptr<AVFormatContext, libav::FreedBy<avformat_close_input>> context_;
  int only_stream_ = -1;
  std::optional<ClockMender> mender_;
};

bool is_cover_art(const AVStream& stream);

}  // namespace revisage
