#include "core/pipeline/models.h"

#include "core/base/hash.h"
#include "core/base/memo.h"
#include "core/nn_interface/library.h"
#include "core/pipeline/classical_dictionary.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

Hash face_kit_key(const Resources& resources) {
  Hash key;
  const LandmarkFiles files = landmark_files(resources);
  for (const fs::path& path : {model_path(resources, face_model_file_name), files.detector, files.mesh})
    key.add(file_fingerprint(path));
  return key;
}

}  // namespace

fs::path model_path(const Resources& resources, const std::string& name) {
  std::error_code ignored;
  const fs::path own = resources.model_folder / name;
  const bool replaced = !resources.model_folder.empty() && fs::exists(fs::symlink_status(own, ignored));
  return replaced ? own : resources.data_folder / "models" / name;
}

LandmarkFiles landmark_files(const Resources& resources) {
  return {model_path(resources, "face_detection_short_range.tflite"),
          model_path(resources, "face_landmark.tflite")};
}

std::shared_ptr<const FaceKit> load_face_kit(const Resources& resources) {
  static const Memo<std::uint64_t, FaceKit> kits(1);
  return kits.get(face_kit_key(resources).value(), {}, [&] {
    return FaceKit(read_face_model(model_path(resources, face_model_file_name)), landmark_files(resources));
  });
}

nn::SharedInpainter load_inpainter(const Resources& resources) {
  // Never destroyed: at exit, a GPU's driver may be gone before its tensors are.
  static const auto* inpainters = new Memo<std::uint64_t, nn::SharedInpainter>(1);
  const fs::path path = model_path(resources, inpainter_file_name);
  return *inpainters->get(Hash().add(resources.device).add(file_fingerprint(path)).value(), {},
                          [&] { return nn::library().load_inpainter(path, resources.device); });
}

std::uint64_t file_fingerprint(const fs::path& path) {
  std::error_code ignored;  // Reading the file reports what is wrong with it.
  return Hash()
      .add(path.string())
      .add(fs::file_size(path, ignored))
      .add(fs::last_write_time(path, ignored).time_since_epoch().count())
      .value();
}

std::uint64_t models_fingerprint(const Resources& resources) {
  Hash key = face_kit_key(resources);
  for (const char* name : {dictionary_file_name, inpainter_file_name})
    key.add(file_fingerprint(model_path(resources, name)));
  return key.value();
}

}  // namespace revisage
