#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/mask/mask.h"

namespace revisage {

/// A mask as run lengths, small enough to keep one for every frame. Immutable and cheap to copy.
class PackedMask {
 public:
  PackedMask() = default;
  explicit PackedMask(const Mask& mask);

  /// Reads what text() wrote. Throws Error unless it is a whole mask inside the frame.
  static PackedMask parse(std::string_view text, cv::Size frame);

  bool empty() const { return text_ == nullptr; }
  cv::Rect bounds() const { return bounds_; }
  std::uint64_t fingerprint() const { return fingerprint_; }
  Mask unpacked() const;

  /// "X Y WIDTH HEIGHT RUNS", as docs/project-format.md describes it.
  std::string_view text() const { return empty() ? std::string_view() : *text_; }

  bool operator==(const PackedMask& other) const { return fingerprint_ == other.fingerprint_; }

 private:
  PackedMask(cv::Rect bounds, std::string_view runs);
  std::string_view runs() const { return text().substr(runs_start_); }

  cv::Rect bounds_;
  std::shared_ptr<const std::string> text_;
  std::size_t runs_start_ = 0;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace revisage
