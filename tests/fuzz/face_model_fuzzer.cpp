#include "core/face/face_model.h"
#include "tests/fuzz/fuzzing.h"

namespace revisage::fuzzing {

void try_input(Input input) {
  static const TensorFile valid = read_foreign_tensor_file(MODEL_FOLDER "/face-model.safetensors");
  shape_of(read_face_model(edited(valid, input)), {});
}

}  // namespace revisage::fuzzing
