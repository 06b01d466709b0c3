#include "core/base/hash.h"

#include <algorithm>
#include <cstring>
#include <format>

namespace revisage {

Hash& Hash::add_bytes(std::span<const std::byte> bytes) {
  mix(bytes.size());
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min(sizeof word, bytes.size() - at));
    mix(word);
  }
  return *this;
}

std::string Hash::hex() const {
  return std::format("{:016x}", state_);
}

void Hash::mix(std::uint64_t word) {
  state_ = (state_ ^ word) * 0x9e3779b97f4a7c15;
  state_ = (state_ ^ (state_ >> 32)) * 0xd6e8feb86659fd93;
  state_ ^= state_ >> 29;
}

}  // namespace revisage
