#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace revisage {

enum class ElementType { u8, i8, i32, f16, f32 };

/// A dense, row-major, little-endian array.
struct StoredTensor {
  ElementType type = ElementType::u8;
  std::vector<std::int64_t> shape;
  std::string bytes;
};

/// What a file holds, and the newest layout of it that this program knows.
struct FileKind {
  std::string_view name;  ///< Shown in messages, such as "face model".
  int version = 1;
};

/// The content of a safetensors file. Ours also name their kind and version, and carry a checksum.
struct TensorFile {
  std::map<std::string, StoredTensor, std::less<>> tensors;
  std::map<std::string, std::string, std::less<>> metadata;
  std::filesystem::path origin;  ///< Named in errors.

  /// Throws an Error unless the tensor is there with this shape, in which -1 stands for any size.
  const StoredTensor& at(std::string_view name, const std::vector<std::int64_t>& shape) const;
  /// A whole number from the metadata; throws an Error unless it lies in `lowest`..`highest`.
  int number(std::string_view name, int lowest, int highest) const;
};

std::string encode_tensors(const TensorFile& file, FileKind kind);
/// Throws an Error if the bytes are damaged, of another kind, or from a newer program.
TensorFile decode_tensors(std::string_view bytes, FileKind kind, const std::filesystem::path& origin);

void write_tensor_file(const std::filesystem::path& path, const TensorFile& file, FileKind kind);
TensorFile read_tensor_file(const std::filesystem::path& path, FileKind kind);
/// Reads another program's safetensors file, without the tensors whose type is not an ElementType.
TensorFile read_foreign_tensor_file(const std::filesystem::path& path);

}  // namespace revisage
