#include "core/base/atomic_file.h"

#include <cerrno>
#include <format>
#include <fstream>
#include <random>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "core/base/error.h"

namespace revisage {
namespace {

std::string last_system_error() {
  return std::generic_category().message(errno);
}

bool reached_the_disk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_WRONLY);
  // Some file systems cannot be asked, and say EINVAL.
  const bool reached = file >= 0 && (fsync(file) == 0 || errno == EINVAL);
  if (file >= 0) close(file);
  return reached;
}

}  // namespace

AtomicFile::AtomicFile(std::filesystem::path destination)
    : destination_(std::move(destination)),
      temporary_(destination_.parent_path() / std::format(".revisage-{:08x}.part", std::random_device()())) {}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  std::filesystem::remove(temporary_, ignored);
}

void AtomicFile::commit() {
  std::error_code error;
  if (const auto old = std::filesystem::status(destination_, error); is_regular_file(old))
    std::filesystem::permissions(temporary_, old.permissions(), error);
  std::filesystem::rename(temporary_, destination_, error);
  if (error) throw Error(destination_, "cannot be written: " + error.message());
}

void write_file(const std::filesystem::path& path, std::string_view bytes, Durability durability) {
  AtomicFile file(path);
  std::ofstream stream(file.temporary(), std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream || (durability == Durability::power_cut && !reached_the_disk(file.temporary())))
    throw Error(path, "cannot be written: " + last_system_error());
  file.commit();
}

std::string read_file(const std::filesystem::path& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) throw Error(path, "cannot be read: " + error.message());
  std::string bytes(size, '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(bytes.data(), std::ssize(bytes)))
    throw Error(path, "cannot be read: " + last_system_error());
  return bytes;
}

}  // namespace revisage
