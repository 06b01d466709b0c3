#include "core/pipeline/classical_dictionary.h"

namespace revisage {

DictionaryReport build_dictionary(const DictionaryRecipe& /*recipe*/, const Resources& /*resources*/,
                                  const Task& /*task*/) {
  throw Error("Building a dictionary is not available yet");
}

}  // namespace revisage
