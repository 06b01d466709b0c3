#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace revisage {

/// A 64-bit digest for cache keys. It is the same in every run, and no defence against forgery.
class Hash {
 public:
  Hash& add_bytes(std::span<const std::byte> bytes);
  Hash& add(std::string_view text) { return add_bytes(std::as_bytes(std::span(text))); }

  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  Hash& add(Number number) {
    return add_bytes(std::as_bytes(std::span(&number, 1)));
  }

  std::uint64_t value() const { return state_; }
  std::string hex() const;

 private:
  void mix(std::uint64_t word);

  std::uint64_t state_ = 0x243f6a8885a308d3;
};

}  // namespace revisage
