#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace revisage {

/// Numbered pictures in one folder, such as shot_0101.png, shot_0102.png and so on.
struct ImageSequence {
  std::filesystem::path folder;
  std::string prefix;
  int digits = 1;  ///< Numbers are padded with zeros to this many.
  std::string suffix;
  int first_number = 0;
  int count = 0;

  /// Reads a name with one %d or %0Nd in it. It does not look at the disk, so `count` is 0.
  static std::optional<ImageSequence> from_pattern(const std::filesystem::path& pattern);

  /// The pictures that a folder holds or a pattern matches. Nothing if `path` is a file, or no pattern.
  /// Throws if there is no picture, or the numbering has a gap.
  static std::optional<ImageSequence> find(const std::filesystem::path& path);

  std::filesystem::path file(int frame) const;
  std::filesystem::path pattern() const;

  /// The names as libav takes them, with every other % doubled.
  std::string escaped_pattern() const;
};

/// Whether the name ends as those of the pictures that can be read and written do.
bool is_picture_name(const std::filesystem::path& path);

}  // namespace revisage
