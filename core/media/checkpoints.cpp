#include "core/media/checkpoints.h"

#include <chrono>
#include <format>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/base/paths.h"

// A segment's file is its packets, then -1 and the digest of all before. A packet is its frame number, its
// flags, its data, and its side data with their count before and the type before each. Numbers take eight
// bytes, and data has its size before it.

namespace revisage {
namespace {

namespace fs = std::filesystem;

constexpr const char* temporary_note = "temporary";

class SegmentReader {
 public:
  explicit SegmentReader(const fs::path& path) : stream_(path, std::ios::binary) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    left_ = error ? 0 : size;
  }

  /// Null after the last packet, and where the file is harmed.
  libav::Packet next() {
    const std::int64_t frame = number();
    if (frame < 0) return nullptr;
    const auto flags = static_cast<int>(number());
    libav::Packet packet = libav::make_packet(bytes(number()));
    packet->pts = frame;
    packet->flags = flags;
    for (std::int64_t sides = number(); sides > 0 && intact_; --sides) {
      const std::int64_t type = number();
      intact_ = intact_ && type >= 0 && type < AV_PKT_DATA_NB;
      if (intact_) libav::attach(*packet, static_cast<AVPacketSideDataType>(type), bytes(number()));
    }
    return intact_ ? std::move(packet) : nullptr;
  }

  /// To be asked once next() has given null.
  bool ended_well() {
    const auto digest = static_cast<std::int64_t>(read_.value());
    return number() == digest && intact_;
  }

 private:
  std::vector<std::uint8_t> bytes(std::int64_t count) {
    intact_ = intact_ && count >= 0 && std::cmp_less_equal(count, left_);
    if (!intact_) return {};
    std::vector<std::uint8_t> data(count);
    intact_ = static_cast<bool>(stream_.read(reinterpret_cast<char*>(data.data()), count));
    left_ -= count;
    read_.add_bytes(std::as_bytes(std::span(data)));
    return data;
  }

  std::int64_t number() {
    std::int64_t value = -1;
    std::ranges::copy(bytes(sizeof value), reinterpret_cast<std::uint8_t*>(&value));
    return value;
  }

  std::ifstream stream_;
  std::uintmax_t left_ = 0;
  Hash read_;
  bool intact_ = true;
};

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code ignored;
  return {fs::directory_iterator(folder, ignored), fs::directory_iterator()};
}

void remove_noted_temporary(const fs::path& folder) {
  std::ifstream note(folder / temporary_note, std::ios::binary);
  const fs::path temporary = std::string(std::istreambuf_iterator<char>(note), {});
  std::error_code ignored;
  if (temporary.filename().string().starts_with(".revisage-") && temporary.extension() == ".part") {
    fs::remove_all(temporary, ignored);
  }
}

void remove_abandoned(const fs::path& exports) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(14);
  for (const fs::path& folder : entries_of(exports)) {
    std::error_code error;
    if (fs::last_write_time(folder, error) > long_ago || error) continue;
    remove_noted_temporary(folder);
    fs::remove_all(folder, error);
  }
}

}  // namespace

Checkpoints::Checkpoints(const fs::path& cache_folder, const fs::path& output, const Hash& key)
    : key_(key.hex()) {
  if (cache_folder.empty()) return;
  std::error_code ignored;
  const fs::path exports = cache_folder / "exports";
  folder_ = exports / Hash().add(fs::weakly_canonical(fs::absolute(output), ignored).string()).hex();
  remove_abandoned(exports);
  remove_noted_temporary(folder_);
  for (const fs::path& file : entries_of(folder_)) {
    if (!file.filename().string().starts_with(key_)) fs::remove(file, ignored);
  }
  for (const fs::path& folder : {cache_folder, exports, folder_}) create_private_folder(folder);
}

void Checkpoints::note_temporary(const fs::path& temporary) const {
  if (folder_.empty()) return;
  std::ofstream(folder_ / temporary_note, std::ios::binary) << fs::absolute(temporary).string();
}

fs::path Checkpoints::file_of(FrameRange segment) const {
  return folder_ / std::format("{}-{}-{}.segment", key_, segment.first, segment.last);
}

bool Checkpoints::has(FrameRange segment) const {
  SegmentReader reader(file_of(segment));
  int count = 0;
  while (reader.next()) ++count;
  return reader.ended_well() && count == segment.size();
}

void Checkpoints::replay(FrameRange segment, const std::function<void(AVPacket&)>& sink) const {
  SegmentReader reader(file_of(segment));
  while (const libav::Packet packet = reader.next()) sink(*packet);
  if (!reader.ended_well()) throw Error(file_of(segment), "was changed while the export ran; start it again");
}

void Checkpoints::begin(FrameRange segment, std::uintmax_t output_to_come) {
  // The output may be on the same disk, and comes first.
  constexpr std::uintmax_t reserve = 256 << 20;
  std::error_code error;
  if (fs::space(folder_, error).available < 2 * output_to_come + reserve || error) return;
  segment_ = segment;
  file_.emplace(file_of(segment));
  stream_ = std::ofstream(file_->temporary(), std::ios::binary);
  written_ = {};
}

void Checkpoints::put(std::span<const std::uint8_t> bytes) {
  stream_.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  written_.add_bytes(std::as_bytes(bytes));
}

void Checkpoints::put(std::int64_t number) {
  put({reinterpret_cast<const std::uint8_t*>(&number), sizeof number});
}

void Checkpoints::add(const AVPacket& packet) {
  if (!file_) return;
  for (const std::int64_t number : {packet.pts, std::int64_t{packet.flags}, std::int64_t{packet.size}})
    put(number);
  put(libav::bytes_of(packet));
  put(packet.side_data_elems);
  for (const AVPacketSideData& side : std::span(packet.side_data, packet.side_data_elems)) {
    put(side.type);
    put(static_cast<std::int64_t>(side.size));
    put({side.data, side.size});
  }
}

void Checkpoints::end() {
  if (!file_) return;
  put(-1);
  put(static_cast<std::int64_t>(written_.value()));
  stream_.close();
  std::error_code ignored;
  if (stream_) fs::rename(file_->temporary(), file_of(segment_), ignored);
  file_.reset();
}

void Checkpoints::remove_all() const {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

}  // namespace revisage
