#pragma once

#include "core/nn/tensors.h"

namespace revisage::nn {

struct Attended {
  Tensor values;   ///< points x value channels.
  Tensor weights;  ///< points x references x window positions (row by row); each point's sum to one.
};

/// Each reference's keys, values and logits: batch x references x rows x columns (x channels).
struct Memory {
  Tensor keys;
  Tensor values;
  Tensor logits;  ///< Added to the key's product with the query; very low where there is nothing to see.
};

/// Frame-wise attention (equation 5 of the UV paper). `places` holds (example, row, column) for each of
/// `queries`, which attends to a `window` x `window` square around its place in every reference. A position
/// at distance d from the middle has `d * falloff` taken off its logit.
Attended frame_wise_attention(const Tensor& queries, const Tensor& places, const Memory& memory, int window,
                              const Tensor& falloff);

/// Mask-wise attention: each of `queries` (batch x rows x columns x channels) attends to all points of every
/// reference, with `falloff` taken off the logit for each point of distance. Has the queries' layout.
Tensor mask_wise_attention(const Tensor& queries, const Memory& memory, const Tensor& falloff);

}  // namespace revisage::nn
