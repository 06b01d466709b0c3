#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/task.h"
#include "core/pipeline/removal_job.h"

namespace revisage {

/// The classical mode reads this file from Resources::model_folder, or else the shipped one.
inline constexpr const char* dictionary_file_name = "face-dictionary.safetensors";

struct DictionaryRecipe {
  std::filesystem::path photos;  ///< A folder of JPEG and PNG files, searched with its subfolders.
  std::filesystem::path output;
  int people_per_atom = 1;  ///< Above 1, each atom is a blend in which nobody can be recognised.
};

struct SkippedPhoto {
  std::filesystem::path path;
  std::string reason;  ///< Such as "no face" or "glasses".
};

struct DictionaryReport {
  int photos_used = 0;
  int atoms = 0;
  std::vector<SkippedPhoto> skipped;
};

DictionaryReport build_dictionary(const DictionaryRecipe& recipe, const Resources& resources,
                                  const Task& task);

}  // namespace revisage
