#include "core/base/paths.h"

#include <cctype>

#include "core/base/error.h"

namespace revisage {

namespace fs = std::filesystem;

std::string lower_case_extension(const fs::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

void check_replaceable(const fs::path& output, bool overwrite, std::span<const fs::path> inputs) {
  std::error_code ignored;
  for (const fs::path& input : inputs) {
    if (fs::equivalent(output, input, ignored))
      throw Error(output, "is the same file as an input, which is never replaced");
  }
  if (fs::is_directory(output, ignored)) throw Error(output, "is a folder");
  if (!overwrite && fs::exists(fs::symlink_status(output, ignored)))
    throw Error(output, "already exists; choose another name, or allow it to be overwritten");
}

void create_private_folder(const fs::path& folder) {
  std::error_code ignored;
  if (fs::create_directories(folder, ignored)) fs::permissions(folder, fs::perms::owner_all, ignored);
}

}  // namespace revisage
