#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>

#include "core/base/atomic_file.h"
#include "core/base/frame_range.h"
#include "core/base/hash.h"
#include "core/media/libav.h"

namespace revisage {

/// The encoded segments of an export, kept in the cache until it has succeeded so that it can resume.
/// They are a help and never a need: a cache that is full, unwritable or unnamed does not stop an export.
class Checkpoints {
 public:
  /// `key` stands for all that decides the packets. What earlier attempts at this output left under other
  /// keys is removed, along with their temporary files.
  Checkpoints(const std::filesystem::path& cache_folder, const std::filesystem::path& output,
              const Hash& key);

  /// Lets the next attempt remove this file if the process is killed.
  void note_temporary(const std::filesystem::path& temporary) const;

  /// Whether the segment is there, whole and unharmed.
  bool has(FrameRange segment) const;
  void replay(FrameRange segment, const std::function<void(AVPacket&)>& sink) const;

  /// The segment is not kept unless the disk has room to spare for the bytes that the output still needs.
  void begin(FrameRange segment, std::uintmax_t output_to_come);
  void add(const AVPacket& packet);
  void end();

  void remove_all() const;

 private:
  std::filesystem::path file_of(FrameRange segment) const;
  void put(std::span<const std::uint8_t> bytes);
  void put(std::int64_t number);

  std::filesystem::path folder_;
  std::string key_;
  FrameRange segment_;  ///< The one that is being written.
  std::optional<AtomicFile> file_;
  std::ofstream stream_;
  Hash written_;
};

}  // namespace revisage
