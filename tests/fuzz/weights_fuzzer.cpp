#include "core/nn/inpainter.h"
#include "tests/fuzz/fuzzing.h"

namespace revisage::fuzzing {

void try_input(Input input) {
  static const TensorFile valid = read_foreign_tensor_file(MODEL_FOLDER "/inpainter.safetensors");
  nn::load_inpainter(edited(valid, input), Device::cpu);
}

}  // namespace revisage::fuzzing
