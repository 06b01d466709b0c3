#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <vector>

#include "core/base/atomic_file.h"
#include "core/nn_interface/example.h"

namespace revisage::nn {

/// What a trainer needs to know of an example before it reads it.
struct PackEntry {
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  std::uint8_t held_out = 0;
  std::uint8_t has_face = 0;
  std::uint8_t has_references = 0;
  std::uint8_t skin_tone = 0;  ///< 1 (dark) to 3 (light); 0 without a face.
};

/// A pack is one file of training examples: each is a PackEntry followed by a tensor file.
class PackWriter {
 public:
  explicit PackWriter(const std::filesystem::path& path);

  /// Fills in the entry's offset and size.
  void add(const Example& example, PackEntry entry);
  std::uint64_t bytes() const { return bytes_; }
  void commit();

 private:
  std::filesystem::path path_;
  AtomicFile file_;
  std::ofstream stream_;
  std::uint64_t bytes_ = 0;
};

class PackReader {
 public:
  explicit PackReader(const std::filesystem::path& path);

  const std::vector<PackEntry>& entries() const { return entries_; }
  Example read(const PackEntry& entry);

 private:
  std::filesystem::path path_;
  std::ifstream stream_;
  std::vector<PackEntry> entries_;
};

}  // namespace revisage::nn
