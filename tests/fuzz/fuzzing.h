#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "core/base/tensor_file.h"

namespace revisage::fuzzing {

using Input = std::span<const std::uint8_t>;

/// Each fuzzer defines this. It may throw Error; anything else that goes wrong is a finding.
void try_input(Input input);

/// A file of this process's own that holds `bytes`.
std::filesystem::path file_with(std::string_view bytes);

/// A valid file after the edits that `input` spells out, with a checksum that is right again. Random bytes
/// would never get past the checksum to the code that interprets the tensors.
std::filesystem::path edited(TensorFile valid, Input input);

}  // namespace revisage::fuzzing
