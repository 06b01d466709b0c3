#pragma once

#include "core/mask/mask_operations.h"

namespace revisage {

/// 1 if both are empty.
inline double intersection_over_union(const Mask& a, const Mask& b) {
  const int either = united(a, b).area();
  return either == 0 ? 1 : static_cast<double>(a.area() + b.area() - either) / either;
}

}  // namespace revisage
