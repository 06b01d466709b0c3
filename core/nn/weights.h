#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/nn/tensors.h"

namespace revisage::nn {

/// The named parameters of networks that are written as plain functions. Fresh weights make each parameter
/// when it is first asked for, so a network's layout is stated once, in its forward pass.
class Weights {
 public:
  static Weights fresh(std::uint64_t seed);
  /// The tensors whose names start with `prefix`, without it.
  static Weights from_file(const TensorFile& file, at::Device device, std::string_view prefix = "");

  /// A new parameter is normal with this mean and deviation. Throws an Error if a stored one is missing or
  /// has another shape.
  const Tensor& get(const std::string& name, at::IntArrayRef shape, double deviation, double mean = 0);

  const std::map<std::string, Tensor>& all() const { return tensors_; }
  Weights copy(at::Device device) const;
  void store(TensorFile& file, ElementType type, const std::string& prefix = "") const;

 private:
  std::map<std::string, Tensor> tensors_;
  std::optional<at::Generator> generator_;
  std::filesystem::path origin_;
};

struct ConvolutionShape {
  std::int64_t outputs = 0;
  std::int64_t kernel = 3;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  double gain = 1;  ///< Of fresh weights; 1 keeps the variance.
};

/// A place in the tree of parameter names, and the layers that can be applied there.
class Layers {
 public:
  Layers(Weights& weights, std::string path) : weights_(&weights), path_(std::move(path)) {}

  Layers operator/(const std::string& name) const { return {*weights_, path_ + "." + name}; }

  Tensor parameter(at::IntArrayRef shape, double mean) const { return weights_->get(path_, shape, 0, mean); }
  /// In the type of `input`.
  Tensor convolve(const Tensor& input, const ConvolutionShape& shape) const;
  /// Over the last dimension.
  Tensor linear(const Tensor& input, std::int64_t outputs, double gain = 1) const;
  /// A gated convolution (Yu and others 2019) with a 1x1 gate, added to its input.
  Tensor gated_block(const Tensor& input, std::int64_t dilation = 1) const;

 private:
  Weights* weights_;
  std::string path_;
};

inline Tensor activate(const Tensor& input) {
  return at::leaky_relu(input, 0.1);
}

}  // namespace revisage::nn
