#pragma once

#include <algorithm>

namespace revisage {

/// Frames count from 0, and a range includes both ends.
struct FrameRange {
  int first = 0;
  int last = -1;

  bool empty() const { return last < first; }
  int size() const { return empty() ? 0 : last - first + 1; }
  bool contains(int frame) const { return first <= frame && frame <= last; }
  FrameRange intersected(FrameRange other) const {
    return {std::max(first, other.first), std::min(last, other.last)};
  }
  FrameRange widened(int frames) const { return {first - frames, last + frames}; }

  bool operator==(const FrameRange&) const = default;
};

}  // namespace revisage
