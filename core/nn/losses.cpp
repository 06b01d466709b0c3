#include "core/nn/losses.h"

namespace revisage::nn {

Tensor weighted_l1(const Tensor& a, const Tensor& b, const Tensor& weight) {
  return ((a - b) * weight).abs().mean();
}

Tensor ssim(const Tensor& a, const Tensor& b) {
  constexpr double c1 = 0.01 * 0.01;
  constexpr double c2 = 0.03 * 0.03;
  const auto mean = [](const Tensor& image) { return at::avg_pool2d(at::avg_pool2d(image, 4), 2, 1); };
  const Tensor mean_a = mean(a);
  const Tensor mean_b = mean(b);
  const Tensor product = mean_a * mean_b;
  const Tensor squares = mean_a.square() + mean_b.square();
  return ((2 * product + c1) * (2 * (mean(a * b) - product) + c2) /
          ((squares + c1) * (mean(at::addcmul(b.square(), a, a)) - squares + c2)))
      .mean();
}

Tensor squared_error(const Tensor& a, const Tensor& b, const Tensor& weight) {
  return ((a - b).square() * weight).sum({1, 2, 3}) / (a.size(1) * weight.sum({1, 2, 3}) + 1);
}

Tensor completion_loss(const Tensor& output, const Tensor& truth, const Tensor& valid) {
  return weighted_l1(output, truth, valid) - ssim(at::lerp(truth, output, valid), truth);
}

Tensor refinement_loss(const Tensor& output, const Tensor& truth, const Tensor& hole) {
  return weighted_l1(output, truth, 1 + 2 * hole) - ssim(output, truth);
}

PerceptualLoss::PerceptualLoss(const std::filesystem::path& file, at::Device device)
    : weights_(Weights::from_file(read_foreign_tensor_file(file), device)) {}

Tensor PerceptualLoss::features(const Tensor& picture) {
  constexpr int width = 64;
  const auto layer = [&](const Tensor& input, const std::string& convolution, const std::string& norm,
                         int kernel, int stride) {
    const auto part = [&](const char* name) { return weights_.get(norm + name, {width}, 0); };
    const Tensor scale = part(".weight") * (part(".running_var") + 1e-5).rsqrt();
    const Tensor weight = weights_.get(convolution + ".weight", {width, input.size(1), kernel, kernel}, 0);
    return at::conv2d(input, (weight * scale.view({-1, 1, 1, 1})).type_as(input),
                      (part(".bias") - part(".running_mean") * scale).type_as(input), stride, kernel / 2);
  };
  const Tensor normalised =
      ((picture - 0.45) / 0.225)
          .to(quick_type(picture.device()), false, false, at::MemoryFormat::ChannelsLast);
  const Tensor stem = at::max_pool2d(layer(normalised, "conv1", "bn1", 7, 2).relu(), 3, 2, 1);
  const Tensor inner = layer(stem, "layer1.0.conv1", "layer1.0.bn1", 3, 1).relu();
  return (stem + layer(inner, "layer1.0.conv2", "layer1.0.bn2", 3, 1)).relu().to(at::kFloat);
}

Tensor PerceptualLoss::operator()(const Tensor& output, const Tensor& truth) {
  const Tensor wanted = features(truth);
  // Relative to the features' own size, which differs from one pretrained network to the next.
  return at::mse_loss(features(output), wanted) / (wanted.var() + 1e-6);
}

}  // namespace revisage::nn
