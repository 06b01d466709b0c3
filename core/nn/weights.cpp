#include "core/nn/weights.h"

#include <cmath>
#include <format>

#include <ATen/CPUGeneratorImpl.h>

#include "core/base/error.h"

namespace revisage::nn {
namespace {

/// The layout in which convolutions are fastest.
Tensor laid_out(const Tensor& tensor) {
  return tensor.dim() == 4 ? tensor.contiguous(at::MemoryFormat::ChannelsLast) : tensor;
}

}  // namespace

Weights Weights::fresh(std::uint64_t seed) {
  Weights weights;
  weights.generator_ = at::detail::createCPUGenerator(seed);
  return weights;
}

Weights Weights::from_file(const TensorFile& file, at::Device device, std::string_view prefix) {
  Weights weights;
  weights.origin_ = file.origin;
  for (const auto& [name, stored] : file.tensors) {
    if (!name.starts_with(prefix)) continue;
    const Tensor tensor = from_stored(stored);
    if (!at::isfinite(tensor).all().item<bool>()) {
      throw Error(file.origin, std::format("the tensor \"{}\" holds a number that is not finite", name));
    }
    weights.tensors_[name.substr(prefix.size())] = laid_out(tensor.to(device));
  }
  return weights;
}

const Tensor& Weights::get(const std::string& name, at::IntArrayRef shape, double deviation, double mean) {
  if (generator_ && !tensors_.contains(name))
    tensors_[name] = laid_out(at::randn(shape, generator_) * deviation + mean);
  const auto found = tensors_.find(name);
  if (found == tensors_.end() || found->second.sizes() != shape) {
    throw Error(origin_, std::format("the tensor \"{}\" is missing or has the wrong shape", name));
  }
  return found->second;
}

Weights Weights::copy(at::Device device) const {
  Weights result;
  result.origin_ = origin_;
  for (const auto& [name, tensor] : tensors_)
    result.tensors_[name] = tensor.detach().to(device, at::kFloat, false, true);
  return result;
}

void Weights::store(TensorFile& file, ElementType type, const std::string& prefix) const {
  for (const auto& [name, tensor] : tensors_) file.tensors[prefix + name] = to_stored(tensor, type);
}

Tensor Layers::convolve(const Tensor& input, const ConvolutionShape& shape) const {
  const std::int64_t inputs = input.size(1);
  const Tensor& weight = weights_->get(path_ + ".weight", {shape.outputs, inputs, shape.kernel, shape.kernel},
                                       shape.gain / std::sqrt(inputs * shape.kernel * shape.kernel));
  const Tensor& bias = weights_->get(path_ + ".bias", {shape.outputs}, 0);
  return at::conv2d(input, weight.type_as(input), bias.type_as(input), shape.stride,
                    (shape.kernel - 1) / 2 * shape.dilation, shape.dilation);
}

Tensor Layers::linear(const Tensor& input, std::int64_t outputs, double gain) const {
  const std::int64_t inputs = input.size(-1);
  const Tensor& weight = weights_->get(path_ + ".weight", {outputs, inputs}, gain / std::sqrt(inputs));
  return at::linear(input, weight, weights_->get(path_ + ".bias", {outputs}, 0));
}

Tensor Layers::gated_block(const Tensor& input, std::int64_t dilation) const {
  const std::int64_t width = input.size(1);
  const Tensor features =
      activate((*this / "features").convolve(input, {.outputs = width, .dilation = dilation, .gain = 1.4}));
  const Tensor gate = at::sigmoid((*this / "gate").convolve(input, {.outputs = width, .kernel = 1}));
  return input + (*this / "mix").convolve(features * gate, {.outputs = width, .kernel = 1, .gain = 0.7});
}

}  // namespace revisage::nn
