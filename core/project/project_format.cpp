#include "core/project/project_format.h"

#include <algorithm>
#include <format>

namespace revisage::project_format {
namespace {

constexpr std::uintmax_t max_megabytes = 256;
constexpr int max_values = 3'000'000;

}  // namespace

void check_size(std::uintmax_t bytes) {
  if (bytes > max_megabytes * 1'000'000)
    throw Error(std::format("a project is at most {} MB", max_megabytes));
}

void check_value_count(std::string_view text) {
  const auto starts_value = [](char letter) { return letter == ',' || letter == '[' || letter == '{'; };
  if (std::ranges::count_if(text, starts_value) > max_values) {
    throw Error(std::format("a project holds at most {} values", max_values));
  }
}

std::filesystem::path base_folder(const std::filesystem::path& project_file) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(project_file)).parent_path();
}

}  // namespace revisage::project_format
