#include "core/nn/tensors.h"

#include <algorithm>

#include <ATen/cpu/Utils.h>
#include <c10/core/GradMode.h>

namespace revisage::nn {
namespace {

at::ScalarType scalar_type(ElementType type) {
  switch (type) {
    case ElementType::u8:
      return at::kByte;
    case ElementType::i8:
      return at::kChar;
    case ElementType::i32:
      return at::kInt;
    case ElementType::f16:
      return at::kHalf;
    case ElementType::f32:
      break;
  }
  return at::kFloat;
}

Tensor borrowed_view(const StoredTensor& stored) {
  return at::from_blob(const_cast<char*>(stored.bytes.data()), stored.shape, scalar_type(stored.type));
}

void copy_as_floats(const Tensor& source, const Tensor& target) {
  target.copy_(source);
  if (source.scalar_type() == at::kByte) target.mul_(1.0 / 255);
}

}  // namespace

at::ScalarType quick_type(at::Device device) {
  // Gradients are too small for half precision.
  if (device.is_cuda()) return c10::GradMode::is_enabled() ? at::kFloat : at::kHalf;
  return at::cpu::is_avx512_bf16_supported() ? at::kBFloat16 : at::kFloat;
}

Tensor from_stored(const StoredTensor& stored) {
  Tensor result = at::empty(stored.shape);
  copy_as_floats(borrowed_view(stored), result);
  return result;
}

StoredTensor to_stored(const Tensor& tensor, ElementType type) {
  const Tensor plain = tensor.detach().to(at::kCPU, scalar_type(type)).contiguous();
  return {type, plain.sizes().vec(),
          std::string(static_cast<const char*>(plain.const_data_ptr()), plain.nbytes())};
}

Tensor stacked(std::span<const Example> examples, std::string_view name, at::Device device) {
  const std::vector<std::int64_t> shape = examples.front().at(name, {-1, -1, -1}).shape;
  Tensor batch = at::empty({std::ssize(examples), shape[2], shape[0], shape[1]}, device);
  for (int index = 0; const Example& example : examples) {
    copy_as_floats(borrowed_view(example.at(name, shape)).permute({2, 0, 1}), batch[index++]);
  }
  return batch;
}

StoredTensor stored_image(const Tensor& channels_rows_columns) {
  return to_stored(channels_rows_columns.permute({1, 2, 0}));
}

Tensor stacked_references(std::span<const Example> examples, std::string_view name, std::int64_t rows,
                          at::Device device) {
  std::vector<Tensor> stacks(examples.size());
  Tensor tallest;
  for (std::size_t index = 0; index < examples.size(); ++index) {
    if (!examples[index].tensors.contains(name)) continue;
    const Tensor stack = borrowed_view(examples[index].at(name, {-1, -1, -1}));
    stacks[index] = stack.unflatten(0, {-1, rows}).permute({0, 3, 1, 2});
    if (!tallest.defined() || stacks[index].size(0) > tallest.size(0)) tallest = stacks[index];
  }
  if (!tallest.defined()) return {};
  Tensor batch =
      at::zeros({std::ssize(examples), tallest.size(0), tallest.size(1), rows, tallest.size(3)}, device);
  for (int index = 0; index < std::ssize(stacks); ++index) {
    if (stacks[index].defined())
      copy_as_floats(stacks[index], batch[index].narrow(0, 0, stacks[index].size(0)));
  }
  return batch;
}

}  // namespace revisage::nn
