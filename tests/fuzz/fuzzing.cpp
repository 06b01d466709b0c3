#include "tests/fuzz/fuzzing.h"

#include <fuzzer/FuzzedDataProvider.h>

#include "core/base/atomic_file.h"
#include "core/base/error.h"

namespace revisage::fuzzing {
namespace {

auto pick(auto& entries, FuzzedDataProvider& choices) {
  return std::next(entries.begin(),
                   choices.ConsumeIntegralInRange<int>(0, static_cast<int>(entries.size()) - 1));
}

/// Keeps the bytes in step with the type and the shape, as the container's own check demands.
void reshape(StoredTensor& tensor, FuzzedDataProvider& choices) {
  constexpr std::int64_t element_sizes[] = {1, 1, 4, 2, 4};
  constexpr std::int64_t most_bytes = 32 << 20;
  StoredTensor changed{
      choices.ConsumeBool() ? static_cast<ElementType>(choices.ConsumeIntegralInRange(0, 4)) : tensor.type,
      tensor.shape};
  if (choices.ConsumeBool()) changed.shape.resize(choices.ConsumeIntegralInRange(0, 5), 1);
  if (!changed.shape.empty()) *pick(changed.shape, choices) = choices.ConsumeIntegral<std::uint16_t>();
  std::int64_t bytes = element_sizes[static_cast<int>(changed.type)];
  for (const std::int64_t size : changed.shape) bytes = std::min(bytes * size, most_bytes);
  if (bytes == most_bytes) return;
  changed.bytes = std::move(tensor.bytes);
  changed.bytes.resize(bytes);
  tensor = std::move(changed);
}

void overwrite(std::string& bytes, FuzzedDataProvider& choices) {
  const auto place = choices.ConsumeIntegralInRange<std::size_t>(0, bytes.size() / 4) * 4;
  const std::string noise = choices.ConsumeBytesAsString(std::min<std::size_t>(4, bytes.size() - place));
  bytes.replace(place, noise.size(), noise);
}

}  // namespace

std::filesystem::path file_with(std::string_view bytes) {
  static const AtomicFile scratch(std::filesystem::temp_directory_path() / "fuzzed");
  write_file(scratch.temporary(), bytes);
  return scratch.temporary();
}

std::filesystem::path edited(TensorFile valid, Input input) {
  const std::string kind = valid.metadata.at("kind");
  const int version = valid.number("version", 1, 1000);
  FuzzedDataProvider choices(input.data(), input.size());
  for (int edits = 0; edits < 8 && choices.remaining_bytes() > 0 && !valid.tensors.empty(); ++edits) {
    const int edit = choices.ConsumeIntegralInRange(0, 7);
    if (edit == 0) {
      valid.tensors.erase(pick(valid.tensors, choices));
    } else if (edit == 1) {
      pick(valid.metadata, choices)->second = std::to_string(choices.ConsumeIntegral<int>() >> (edits * 4));
    } else if (edit < 4) {
      reshape(pick(valid.tensors, choices)->second, choices);
    } else {
      overwrite(pick(valid.tensors, choices)->second.bytes, choices);
    }
  }
  return file_with(encode_tensors(valid, {kind, version}));
}

}  // namespace revisage::fuzzing

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    revisage::fuzzing::try_input({data, size});
  } catch (const revisage::Error&) {
    return 0;
  }
  return 0;
}
