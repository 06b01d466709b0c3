#include "core/base/disk_cache.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/base/paths.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

constexpr FileKind cache_entry{"cache entry", 1};
constexpr std::string_view extension = ".analysis";

}  // namespace

DiskCache::DiskCache(fs::path folder, std::uintmax_t limit_bytes)
    : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

fs::path DiskCache::path_of(const Hash& key) const {
  return (folder_ / key.hex()).concat(extension);
}

bool DiskCache::contains(const Hash& key) const {
  std::error_code ignored;
  return !folder_.empty() && fs::exists(path_of(key), ignored);
}

std::optional<TensorFile> DiskCache::load(const Hash& key) const {
  if (!contains(key)) return std::nullopt;
  try {
    std::error_code ignored;
    fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), ignored);
    return read_tensor_file(path_of(key), cache_entry);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void DiskCache::store(const Hash& key, const TensorFile& entry) const {
  if (folder_.empty()) return;
  create_private_folder(folder_);
  try {
    write_tensor_file(path_of(key), entry, cache_entry);
  } catch (const Error&) {
    return;
  }
  trim();
}

void DiskCache::trim() const {
  struct Entry {
    fs::path path;
    fs::file_time_type used;
    std::uintmax_t size;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_, error)) {
    if (file.path().extension() != extension) continue;
    Entry entry{file.path(), file.last_write_time(error), file.file_size(error)};
    if (!error) entries.push_back(std::move(entry));  // Another process may just have removed it.
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::uintmax_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.size;
    if (total > limit_bytes_) fs::remove(entry.path, error);
  }
}

}  // namespace revisage
