#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace revisage {

/// ".mp4" for "A.MP4".
std::string lower_case_extension(const std::filesystem::path& path);

/// Throws an Error unless a file may be written as `output`. `overwrite` is leave to replace an earlier
/// result, and never one of the `inputs`.
void check_replaceable(const std::filesystem::path& output, bool overwrite,
                       std::span<const std::filesystem::path> inputs = {});

/// For parts of the user's videos, which other users must not see. A folder that exists is left as it is.
void create_private_folder(const std::filesystem::path& folder);

}  // namespace revisage
