#pragma once

#include "core/nn/tensors.h"

namespace revisage::nn {

inline constexpr int region_count = 4;

/// How a smooth fill of `picture` (masked) changes when colour spreads only within regions, such as hair,
/// skin and wall. `logits` are the regions' at half the size. A network that draws them continues an edge
/// without having to carry colours itself. Equal logits change nothing.
Tensor change_by_regions(const Tensor& picture, const Tensor& logits);

}  // namespace revisage::nn
