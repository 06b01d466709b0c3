#pragma once

#include <cstdint>

namespace revisage {

/// Media beyond these limits is refused when it is opened.
constexpr int max_frame_side = 16384;
constexpr std::int64_t max_frame_pixels = 8192 * 8192;
constexpr int max_frame_count = 4'000'000;

}  // namespace revisage
