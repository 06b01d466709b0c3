#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace revisage {

/// A file that is written under a temporary name beside its destination. It gets its real name only
/// from commit(), and is removed otherwise.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path destination);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  const std::filesystem::path& temporary() const { return temporary_; }
  /// A file that it replaces passes on its permissions.
  void commit();

 private:
  std::filesystem::path destination_;
  std::filesystem::path temporary_;
};

enum class Durability {
  ordinary,
  power_cut,  ///< Waits for the disk: for what cannot be made again.
};

void write_file(const std::filesystem::path& path, std::string_view bytes,
                Durability durability = Durability::ordinary);
std::string read_file(const std::filesystem::path& path);

}  // namespace revisage
