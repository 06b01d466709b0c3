#include "core/base/tensor_file.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <format>

#include <nlohmann/json.hpp>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/base/hash.h"

namespace revisage {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint64_t max_file_bytes = std::uint64_t{1} << 30;
constexpr std::uint64_t max_header_bytes = 4 << 20;
constexpr int max_header_depth = 4;
constexpr std::string_view metadata_key = "__metadata__";

struct TypeInfo {
  ElementType type;
  std::string_view name;
  std::uint64_t size;
};
constexpr std::array<TypeInfo, 5> types{{{ElementType::u8, "U8", 1},
                                         {ElementType::i8, "I8", 1},
                                         {ElementType::i32, "I32", 4},
                                         {ElementType::f16, "F16", 2},
                                         {ElementType::f32, "F32", 4}}};

[[noreturn]] void refuse(const std::filesystem::path& origin) {
  throw Error(origin, "damaged, or not a safetensors file");
}

std::string checksum(const TensorFile& file) {
  Hash hash;
  for (const auto& [name, value] : file.metadata) {
    if (name != "checksum") hash.add(name).add(value);
  }
  for (const auto& [name, tensor] : file.tensors) {
    hash.add(name).add(tensor.type).add(tensor.bytes);
    for (const std::int64_t size : tensor.shape) hash.add(size);
  }
  return hash.hex();
}

bool has_size(const std::vector<std::int64_t>& shape, std::uint64_t element_size, std::uint64_t bytes) {
  std::uint64_t product = element_size;
  for (const std::int64_t size : shape) {
    if (size < 0 || std::cmp_greater(size, max_file_bytes) || product > max_file_bytes) return false;
    product *= size;
  }
  return product == bytes;
}

void read_entries(const nlohmann::json& header, std::string_view data, TensorFile& file) {
  std::uint64_t claimed = 0;  // Overlapping tensors could otherwise take any amount of memory.
  for (const auto& [name, entry] : header.items()) {
    if (name == metadata_key) {
      for (const auto& [key, value] : entry.items()) file.metadata[key] = value.get<std::string>();
      continue;
    }
    const auto type = std::ranges::find(types, entry.at("dtype").get<std::string>(), &TypeInfo::name);
    if (type == types.end()) continue;
    const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
    auto shape = entry.at("shape").get<std::vector<std::int64_t>>();
    if (begin > end || end > data.size() || !has_size(shape, type->size, end - begin)) refuse(file.origin);
    claimed += end - begin;
    if (claimed > data.size()) refuse(file.origin);
    file.tensors[name] = {type->type, std::move(shape), std::string(data.substr(begin, end - begin))};
  }
}

TensorFile parse(std::string_view bytes, const std::filesystem::path& origin) {
  std::uint64_t header_size = 0;
  if (bytes.size() < sizeof header_size) refuse(origin);
  std::memcpy(&header_size, bytes.data(), sizeof header_size);
  bytes.remove_prefix(sizeof header_size);
  if (header_size > std::min<std::uint64_t>(bytes.size(), max_header_bytes)) refuse(origin);
  const auto limit_depth = [&](int depth, auto /*event*/, auto& /*value*/) {
    if (depth > max_header_depth) refuse(origin);
    return true;
  };
  TensorFile file{.origin = origin};
  try {
    read_entries(nlohmann::json::parse(bytes.substr(0, header_size), limit_depth), bytes.substr(header_size),
                 file);
  } catch (const nlohmann::json::exception&) {
    refuse(origin);
  }
  return file;
}

std::string read_within_limit(const std::filesystem::path& path) {
  std::error_code error;
  if (const auto size = std::filesystem::file_size(path, error); !error && size > max_file_bytes) {
    throw Error(path, "larger than the limit of 1 GB");
  }
  return read_file(path);
}

}  // namespace

const StoredTensor& TensorFile::at(std::string_view name, const std::vector<std::int64_t>& shape) const {
  const auto found = tensors.find(name);
  const auto fits = [](std::int64_t wanted, std::int64_t size) { return wanted < 0 || wanted == size; };
  if (found == tensors.end() || !std::ranges::equal(shape, found->second.shape, fits)) {
    throw Error(origin, std::format("the tensor \"{}\" is missing or has the wrong shape", name));
  }
  return found->second;
}

int TensorFile::number(std::string_view name, int lowest, int highest) const {
  if (const auto found = metadata.find(name); found != metadata.end()) {
    const std::string& text = found->second;
    int value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc() && end == text.data() + text.size() && lowest <= value && value <= highest) {
      return value;
    }
  }
  throw Error(origin, std::format("the setting \"{}\" is missing or out of range", name));
}

std::string encode_tensors(const TensorFile& file, FileKind kind) {
  TensorFile stamped = file;
  stamped.metadata["kind"] = kind.name;
  stamped.metadata["version"] = std::to_string(kind.version);
  stamped.metadata["checksum"] = checksum(stamped);

  nlohmann::json header{{metadata_key, stamped.metadata}};
  std::uint64_t offset = 0;
  for (const auto& [name, tensor] : file.tensors) {
    header[name] = {{"dtype", std::ranges::find(types, tensor.type, &TypeInfo::type)->name},
                    {"shape", tensor.shape},
                    {"data_offsets", {offset, offset + tensor.bytes.size()}}};
    offset += tensor.bytes.size();
  }
  const std::string text = header.dump();
  const std::uint64_t header_size = text.size();
  std::string bytes(reinterpret_cast<const char*>(&header_size), sizeof header_size);
  bytes.reserve(bytes.size() + header_size + offset);
  bytes += text;
  for (const auto& entry : file.tensors) bytes += entry.second.bytes;
  return bytes;
}

TensorFile decode_tensors(std::string_view bytes, FileKind kind, const std::filesystem::path& origin) {
  TensorFile file = parse(bytes, origin);
  if (file.metadata["kind"] != kind.name) throw Error(origin, std::format("not a Revisage {}", kind.name));
  if (file.number("version", 1, std::numeric_limits<int>::max()) > kind.version) {
    throw Error(origin, std::format("this {} was written by a newer Revisage", kind.name));
  }
  if (file.metadata["checksum"] != checksum(file)) throw Error(origin, "damaged: its checksum is wrong");
  return file;
}

void write_tensor_file(const std::filesystem::path& path, const TensorFile& file, FileKind kind) {
  write_file(path, encode_tensors(file, kind));
}

TensorFile read_tensor_file(const std::filesystem::path& path, FileKind kind) {
  return decode_tensors(read_within_limit(path), kind, path);
}

TensorFile read_foreign_tensor_file(const std::filesystem::path& path) {
  return parse(read_within_limit(path), path);
}

}  // namespace revisage
