#include <algorithm>

#include "tests/fuzz/fuzzing.h"

namespace revisage::fuzzing {

/// The container of weights, dictionaries, mattes and cache entries. Text is taken for a header, with the
/// data after its first line, and given the right length; anything else is taken for a whole file.
void try_input(Input input) {
  std::string bytes(input.begin(), input.end());
  if (bytes.starts_with('{')) {
    const std::uint64_t length = std::min(bytes.find('\n'), bytes.size());
    bytes.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
  }
  decode_tensors(bytes, {"matte", 1}, "fuzzed");
}

}  // namespace revisage::fuzzing
