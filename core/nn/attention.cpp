#include "core/nn/attention.h"

namespace revisage::nn {
namespace {

constexpr double outside_logit = -1e4;

/// The row and column of each point of a grid, row by row.
std::pair<Tensor, Tensor> grid_points(std::int64_t rows, std::int64_t columns, at::Device device) {
  const Tensor index = at::arange(rows * columns, at::TensorOptions(device).dtype(at::kLong));
  return {index.div(columns, "floor"), index.remainder(columns)};
}

}  // namespace

Attended frame_wise_attention(const Tensor& queries, const Tensor& places, const Memory& memory, int window,
                              const Tensor& falloff) {
  const std::int64_t count = memory.logits.size(1);
  const std::int64_t rows = memory.logits.size(2);
  const std::int64_t columns = memory.logits.size(3);
  const auto [down, across] = grid_points(window, window, places.device());
  const Tensor row = places.select(1, 1).view({-1, 1, 1}) + (down - window / 2);
  const Tensor column = places.select(1, 2).view({-1, 1, 1}) + (across - window / 2);
  const Tensor picture =
      places.select(1, 0).view({-1, 1, 1}) * count + at::arange(count, places.options()).view({-1, 1});
  const Tensor index = (picture * rows + row.clamp(0, rows - 1)) * columns + column.clamp(0, columns - 1);
  const auto gathered = [&](const Tensor& table) {
    return table.flatten(0, 3)
        .index_select(0, index.flatten())
        .unflatten(0, {places.size(0), count * window * window});
  };

  const Tensor products = (gathered(memory.keys) * queries.unsqueeze(1)).sum(2) + gathered(memory.logits);
  const Tensor distance =
      at::hypot((down - window / 2).to(queries.dtype()), (across - window / 2).to(queries.dtype()));
  const Tensor outside = (row < 0) | (row >= rows) | (column < 0) | (column >= columns);
  const Tensor logits = (products.view_as(index) - distance * falloff).masked_fill(outside, outside_logit);
  const Tensor weights = logits.flatten(1).softmax(1);
  return {at::bmm(weights.unsqueeze(1), gathered(memory.values)).squeeze(1), weights.view_as(index)};
}

Tensor mask_wise_attention(const Tensor& queries, const Memory& memory, const Tensor& falloff) {
  const auto [row, column] = grid_points(queries.size(1), queries.size(2), queries.device());
  const Tensor distance = at::hypot((row.unsqueeze(1) - row).to(queries.dtype()),
                                    (column.unsqueeze(1) - column).to(queries.dtype()));
  const Tensor bias =
      memory.logits.flatten(1).unsqueeze(1) - (distance * falloff).repeat({1, memory.logits.size(1)});
  const Tensor weights =
      at::baddbmm(bias, queries.flatten(1, 2), memory.keys.flatten(1, 3).transpose(1, 2)).softmax(2);
  return at::bmm(weights, memory.values.flatten(1, 3)).unflatten(1, {queries.size(1), queries.size(2)});
}

}  // namespace revisage::nn
