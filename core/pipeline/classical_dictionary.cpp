#include "core/pipeline/classical_dictionary.h"

#include <format>
#include <set>

#include "core/base/hash.h"
#include "core/base/memo.h"
#include "core/classical/atoms.h"
#include "core/classical/dictionary.h"
#include "core/pipeline/models.h"
#include "core/training/training_set.h"

namespace revisage {
namespace {

constexpr int usual_atoms = 2200;

AlignedFace face_in(const TrainingFile& file, Landmarker& landmarker, const Task& task) {
  if (file.is_video) return {.flaw = "not a photo"};
  try {
    return align_face(landmarker, read_frames(file, 1, 1, 0, task).front());
  } catch (const Error&) {
    return {.flaw = "cannot be read"};
  }
}

}  // namespace

DictionaryReport build_dictionary(const DictionaryRecipe& recipe, const Resources& resources,
                                  const Task& task) {
  const std::vector<TrainingFile> files = training_files({recipe.photos});
  Landmarker landmarker(landmark_files(resources));
  DictionaryReport report;
  std::vector<PersonsFace> faces;
  for (int index = 0; const TrainingFile& file : files) {
    task.report({"Aligning faces", index++, static_cast<int>(files.size())});
    if (recipe.hold_out && file.is_held_out()) continue;
    AlignedFace face = std::ssize(faces) < Dictionary::most_atoms
                           ? face_in(file, landmarker, task)
                           : AlignedFace{.flaw = "the dictionary is full"};
    if (face.picture.empty()) {
      report.skipped.push_back({file.path, std::move(face.flaw)});
    } else {
      faces.push_back({std::move(face.picture), file.person});
    }
  }
  report.photos_used = static_cast<int>(faces.size());
  const std::vector<cv::Mat3b> atoms =
      blend_atoms(faces, recipe.people_per_atom, std::max(usual_atoms, report.photos_used), task);
  report.atoms = static_cast<int>(atoms.size());
  if (report.atoms < Dictionary::fewest_atoms) {
    throw Error(
        recipe.photos,
        std::format("too few faces for a dictionary: {} of {} photos are of use, and at least {} are needed",
                    faces.size(), files.size(), Dictionary::fewest_atoms / 2 + recipe.people_per_atom - 1));
  }
  Dictionary::write(recipe.output, atoms);
  return report;
}

std::shared_ptr<const Dictionary> load_dictionary(const Resources& resources, const FrontalView& view) {
  static const Memo<std::uint64_t, Dictionary> dictionaries(2);
  const std::filesystem::path path = model_path(resources, dictionary_file_name);
  return dictionaries.get(Hash().add(file_fingerprint(path)).add(view.side).value(), {},
                          [&] { return Dictionary::read(path, view); });
}

std::vector<cv::Mat3f> held_out_faces(const std::filesystem::path& photos, int most,
                                      const Resources& resources, const Task& task) {
  std::vector<TrainingFile> files = training_files({photos});
  std::erase_if(files, [](const TrainingFile& file) { return !file.is_held_out(); });
  // In no order of their names, so that a limit does not favour the first of several sets.
  std::ranges::stable_sort(files, {},
                           [](const TrainingFile& file) { return Hash().add(file.person).value(); });
  Landmarker landmarker(landmark_files(resources));
  std::set<std::string> people;
  std::vector<cv::Mat3f> faces;
  for (int index = 0; const TrainingFile& file : files) {
    task.report({"Aligning faces", index++, static_cast<int>(files.size())});
    if (std::ssize(faces) == most || people.contains(file.person)) continue;
    const AlignedFace face = face_in(file, landmarker, task);
    if (face.picture.empty()) continue;
    people.insert(file.person);
    in_view(face.picture, FrontalView::paper()).convertTo(faces.emplace_back(), CV_32F, 1.0 / 255);
  }
  if (faces.empty()) throw Error(photos, "holds no usable photo of a person whom training leaves out");
  return faces;
}

}  // namespace revisage
