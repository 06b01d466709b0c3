#include "core/classical/dictionary.h"
#include "tests/fuzz/fuzzing.h"

namespace revisage::fuzzing {
namespace {

TensorFile small_dictionary() {
  std::vector<cv::Mat3b> atoms;
  for (int i = 0; i < Dictionary::fewest_atoms; ++i) {
    atoms.emplace_back(FrontalView::large().size(), cv::Vec3b::all(90));
    atoms.back().rowRange(20 * i, 20 * i + 20).setTo(200);
  }
  const std::filesystem::path path = file_with("");
  Dictionary::write(path, atoms);
  return read_foreign_tensor_file(path);
}

}  // namespace

void try_input(Input input) {
  static const TensorFile valid = small_dictionary();
  const Dictionary dictionary = Dictionary::read(edited(valid, input), FrontalView::paper());
  dictionary.atom(dictionary.count() - 1);
}

}  // namespace revisage::fuzzing
