#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "core/base/hash.h"
#include "core/base/tensor_file.h"

namespace revisage {

/// Results that can be worked out again, kept under a hash of all that they depend on. Any number of threads
/// and processes may share a folder. A damaged entry counts as absent, and a folder that cannot be written
/// only costs time. An empty path keeps nothing.
class DiskCache {
 public:
  static constexpr std::uintmax_t default_limit = std::uintmax_t{2} << 30;

  explicit DiskCache(std::filesystem::path folder, std::uintmax_t limit_bytes = default_limit);

  bool contains(const Hash& key) const;
  std::optional<TensorFile> load(const Hash& key) const;
  /// Also removes the entries that were used longest ago, down to the limit.
  void store(const Hash& key, const TensorFile& entry) const;

 private:
  std::filesystem::path path_of(const Hash& key) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uintmax_t limit_bytes_;
};

}  // namespace revisage
