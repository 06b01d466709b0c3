#include "core/media/image_sequence.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <regex>
#include <set>

#include "core/base/error.h"
#include "core/base/paths.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

struct Numbering {
  std::set<int> numbers;
  int digits = 9;
};

/// The numbered pictures of a folder, by what stands before and after the number.
std::map<std::pair<std::string, std::string>, Numbering> numbered_pictures(const fs::path& folder) {
  static const std::regex numbered(R"((|.*\D)(\d{1,9})(\D*))");
  std::map<std::pair<std::string, std::string>, Numbering> groups;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
    const std::string name = entry.path().filename().string();
    std::smatch parts;
    if (name.starts_with('.') || !is_picture_name(name) || !std::regex_match(name, parts, numbered)) continue;
    Numbering& group = groups[{parts[1], parts[3]}];
    group.numbers.insert(std::stoi(parts[2]));
    group.digits = std::min(group.digits, static_cast<int>(parts[2].length()));
  }
  return groups;
}

std::string escaped(const std::string& text) {
  return std::regex_replace(text, std::regex("%"), "%%");
}

}  // namespace

std::optional<ImageSequence> ImageSequence::from_pattern(const fs::path& pattern) {
  static const std::regex placeholder(R"((.*)%(?:0([1-9]))?d(.*))");
  const std::string name = pattern.filename().string();
  std::smatch parts;
  if (!is_picture_name(pattern) || !std::regex_match(name, parts, placeholder)) return std::nullopt;
  return ImageSequence{pattern.parent_path(), parts[1], parts[2].matched ? std::stoi(parts[2]) : 1, parts[3]};
}

std::optional<ImageSequence> ImageSequence::find(const fs::path& path) {
  std::error_code ignored;
  const bool is_folder = fs::is_directory(path, ignored);
  if (!is_folder && fs::exists(path, ignored)) return std::nullopt;
  std::optional<ImageSequence> sequence = is_folder ? ImageSequence{.folder = path} : from_pattern(path);
  if (!sequence) return std::nullopt;

  auto groups = numbered_pictures(sequence->folder);
  if (!is_folder) {
    std::erase_if(groups,
                  [&](const auto& g) { return g.first != std::pair(sequence->prefix, sequence->suffix); });
  }
  if (groups.empty()) throw Error(path, "no numbered pictures were found");
  if (groups.size() > 1)
    throw Error(path, "holds several sequences; name one with a pattern such as shot_%04d.png");
  const auto& [affixes, numbering] = *groups.begin();
  std::tie(sequence->prefix, sequence->suffix) = affixes;
  sequence->digits = numbering.digits;
  sequence->first_number = *numbering.numbers.begin();
  sequence->count = static_cast<int>(numbering.numbers.size());
  for (int frame = 0; frame < sequence->count; ++frame) {
    if (!numbering.numbers.contains(sequence->first_number + frame)) {
      throw Error(sequence->file(frame), "is missing from the sequence");
    }
    if (fs::file_size(sequence->file(frame), ignored) == 0)
      throw Error(sequence->file(frame), "the file is empty");
  }
  return sequence;
}

fs::path ImageSequence::file(int frame) const {
  return folder / std::format("{}{:0{}}{}", prefix, first_number + frame, digits, suffix);
}

fs::path ImageSequence::pattern() const {
  return folder / std::format("{}%0{}d{}", prefix, digits, suffix);
}

std::string ImageSequence::escaped_pattern() const {
  return std::format("{}%0{}d{}", escaped((folder / prefix).string()), digits, escaped(suffix));
}

bool is_picture_name(const fs::path& path) {
  static constexpr std::array extensions = {".png", ".jpg", ".jpeg", ".tif", ".tiff",
                                            ".bmp", ".exr", ".dpx",  ".tga", ".webp"};
  return std::ranges::count(extensions, lower_case_extension(path)) > 0;
}

}  // namespace revisage
