#pragma once

#include <span>
#include <vector>

#include <ATen/ATen.h>

#include "core/nn_interface/example.h"

namespace revisage::nn {

using at::Tensor;

/// The type in which convolutions are quickest on `device`. Weights, pictures and attention stay floats.
at::ScalarType quick_type(at::Device device);

/// A copy, as floats. Bytes are scaled to 0..1.
Tensor from_stored(const StoredTensor& stored);
StoredTensor to_stored(const Tensor& tensor, ElementType type = ElementType::f32);

/// One image of each example, as batch x channels x rows x columns.
Tensor stacked(std::span<const Example> examples, std::string_view name, at::Device device);
/// The reverse, for one image.
StoredTensor stored_image(const Tensor& channels_rows_columns);

/// Each example's references, padded with unknown pictures to one count: batch x count x 4 x rows x columns.
/// Undefined if there are none.
Tensor stacked_references(std::span<const Example> examples, std::string_view name, std::int64_t rows,
                          at::Device device);

inline Tensor mirror_of(const Tensor& images) {
  return images.defined() ? images.flip(-1) : images;
}

/// The parts of masked images, whose channels are the third dimension from the end.
inline Tensor weighted_colour(const Tensor& masked) {
  return masked.narrow(-3, 0, 3);
}
inline Tensor known(const Tensor& masked) {
  return masked.narrow(-3, 3, 1);
}

}  // namespace revisage::nn
