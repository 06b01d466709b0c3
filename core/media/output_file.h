#pragma once

#include <filesystem>
#include <vector>

#include "core/media/containers.h"

namespace revisage {

/// A container that is being written.
class OutputFile {
 public:
  /// `name` is what messages call it.
  OutputFile(const Container& container, std::filesystem::path name);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  AVFormatContext& context() const { return *context_; }

  /// The stream takes its tags and its role from `original`.
  AVStream& add_stream(const AVCodecParameters& parameters, AVRational time_base, const AVStream& original);

  /// Hides the sound that a stream's first packet has before time 0. Matroska needs this before its header,
  /// and would otherwise move every track.
  void declare_run_up(int stream, const AVPacket& first, AVRational time_base);

  /// Writes the header, which may change the time bases. With no path this is only a trial, in memory.
  void begin(const std::filesystem::path& path);

  /// Takes the packet's data. Its timestamps are in `time_base`. Before begin() it is held back.
  void write(AVPacket& packet, int stream, AVRational time_base);

  void finish();

 private:
  const Container& container_;
  std::filesystem::path name_;
  AVFormatContext* context_ = nullptr;
  std::vector<std::int64_t> last_dts_;
  std::vector<libav::Packet> held_;
  bool begun_ = false;
  bool is_trial_ = false;
};

/// Copies the tags that are still true of a file that has been written anew.
void copy_tags(AVDictionary*& to, const AVDictionary* from);

}  // namespace revisage
