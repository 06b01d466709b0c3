#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/base/task.h"
#include "core/pipeline/removal_job.h"

namespace revisage {

/// The classical mode reads this file from Resources::model_folder, or else the shipped one.
inline constexpr const char* dictionary_file_name = "face-dictionary.safetensors";

class Dictionary;
struct FrontalView;

struct DictionaryRecipe {
  std::filesystem::path photos;  ///< A folder of JPEG and PNG files, searched with its subfolders.
  std::filesystem::path output;
  int people_per_atom = 1;  ///< Above 1, each atom is a blend in which nobody can be recognised.
  bool hold_out = false;    ///< Leave out the people whom training leaves out, to measure with.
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

/// It is read once, and again when its file changes. A missing or damaged one is an Error.
std::shared_ptr<const Dictionary> load_dictionary(const Resources& resources, const FrontalView& view);

/// One face in the paper's view for each of up to `most` people in `photos` whom training leaves out.
std::vector<cv::Mat3f> held_out_faces(const std::filesystem::path& photos, int most,
                                      const Resources& resources, const Task& task);

}  // namespace revisage
