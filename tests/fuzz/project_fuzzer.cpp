#include "core/project/project_file.h"
#include "tests/fuzz/fuzzing.h"

namespace revisage::fuzzing {

void try_input(Input input) {
  const Project project = read_project(file_with(std::string(input.begin(), input.end())));
  if (project.frame_size.area() > 512 * 512) return;  // Drawing those is slow, and finds nothing more.
  for (const Layer& layer : project.layers) {
    const SharedMasks masks = project.masks_of(layer);
    for (const int frame : {0, project.frame_count / 2, project.frame_count - 1}) masks->at(frame);
  }
}

}  // namespace revisage::fuzzing
