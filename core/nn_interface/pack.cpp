#include "core/nn_interface/pack.h"

#include "core/base/error.h"

namespace revisage::nn {
namespace {

constexpr FileKind example_kind{"training example", 1};
constexpr std::uint32_t largest_example = 64 << 20;

}  // namespace

PackWriter::PackWriter(const std::filesystem::path& path)
    : path_(path), file_(path), stream_(file_.temporary(), std::ios::binary) {
  if (!stream_) throw Error(path_, "cannot be written");
}

void PackWriter::add(const Example& example, PackEntry entry) {
  const std::string encoded = encode_tensors(example, example_kind);
  entry.offset = bytes_ + sizeof entry;
  entry.size = static_cast<std::uint32_t>(encoded.size());
  stream_.write(reinterpret_cast<const char*>(&entry), sizeof entry) << encoded;
  if (!stream_) throw Error(path_, "cannot be written");
  bytes_ = entry.offset + entry.size;
}

void PackWriter::commit() {
  stream_.close();
  if (!stream_) throw Error(path_, "cannot be written");
  file_.commit();
}

PackReader::PackReader(const std::filesystem::path& path) : path_(path), stream_(path, std::ios::binary) {
  std::error_code error;
  const std::uint64_t length = std::filesystem::file_size(path, error);
  if (error) throw Error(path, "cannot be read: " + error.message());
  for (std::uint64_t offset = 0; offset < length || entries_.empty();
       offset = entries_.back().offset + entries_.back().size) {
    PackEntry entry;
    stream_.seekg(static_cast<std::streamoff>(offset)).read(reinterpret_cast<char*>(&entry), sizeof entry);
    if (!stream_ || entry.offset != offset + sizeof entry || entry.size > largest_example ||
        entry.offset + entry.size > length) {
      throw Error(path, "damaged, or not a training pack");
    }
    entries_.push_back(entry);
  }
}

Example PackReader::read(const PackEntry& entry) {
  std::string bytes(entry.size, '\0');
  stream_.seekg(static_cast<std::streamoff>(entry.offset)).read(bytes.data(), entry.size);
  return decode_tensors(bytes, example_kind, path_);
}

}  // namespace revisage::nn
