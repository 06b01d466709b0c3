#include "core/watermark/overlay_file.h"
#include "tests/fuzz/fuzzing.h"

namespace revisage::fuzzing {
namespace {

TensorFile small_matte() {
  const cv::Size size(12, 8);
  Overlay overlay{Matte::of_colour({1, 0, 0}, cv::Mat1f(size, 0.4F)), cv::Mat1b::zeros(size)};
  overlay.matte.probes = {{{1, 1}, {4, 4}}, {{9, 6}, {6, 4}}};
  overlay.edges = {{.sides = {{1, 1}, {4, 4}}}};
  const std::filesystem::path path = file_with("");
  write_matte(path, {overlay, {5, 5}, {64, 48}});
  return read_foreign_tensor_file(path);
}

}  // namespace

void try_input(Input input) {
  static const TensorFile valid = small_matte();
  const Overlay overlay = read_matte(edited(valid, input)).overlay;
  const cv::Mat3f seen(overlay.hole.size(), {0.5F, 0, 0});
  unblend(overlay.matte, seen, overlay.strength_in(seen));
}

}  // namespace revisage::fuzzing
