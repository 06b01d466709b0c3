#include "core/media/nal_units.h"
#include "tests/fuzz/fuzzing.h"

namespace revisage::fuzzing {

void try_input(Input input) {
  for (const nal::Codec codec : {nal::Codec::h264, nal::Codec::hevc}) {
    const auto configuration = nal::read_configuration(input, codec);
    if (!configuration) continue;
    nal::join(nal::split(input, configuration->framing), configuration->framing);
    if (codec == nal::Codec::h264 && nal::unused_id(configuration->parameter_sets)) {
      nal::with_parameter_sets(input, configuration->parameter_sets);
    }
  }
}

}  // namespace revisage::fuzzing
