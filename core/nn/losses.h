#pragma once

#include <filesystem>

#include "core/nn/weights.h"

namespace revisage::nn {

/// The mean of |weight * (a - b)|.
Tensor weighted_l1(const Tensor& a, const Tensor& b, const Tensor& weight);

/// The mean SSIM over 8x8 blocks, four pixels apart. It uses the covariance, where the paper prints a
/// product.
Tensor ssim(const Tensor& a, const Tensor& b);

/// For each picture, the mean squared error where `weight` is set.
Tensor squared_error(const Tensor& a, const Tensor& b, const Tensor& weight);

/// Equation 6: L1 over `valid`, less SSIM.
Tensor completion_loss(const Tensor& output, const Tensor& truth, const Tensor& valid);

/// Equations 9 and 10 without the perceptual term: L1, twice more inside `hole`, less SSIM.
Tensor refinement_loss(const Tensor& output, const Tensor& truth, const Tensor& hole);

/// Equation 10's perceptual term, on the stem and first block of a ResNet-18 in timm's safetensors layout.
class PerceptualLoss {
 public:
  PerceptualLoss(const std::filesystem::path& file, at::Device device);

  Tensor operator()(const Tensor& output, const Tensor& truth);

 private:
  Tensor features(const Tensor& picture);

  Weights weights_;
};

}  // namespace revisage::nn
