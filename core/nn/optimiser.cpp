#include "core/nn/optimiser.h"

#include <cmath>
#include <limits>

#include <c10/core/GradMode.h>

namespace revisage::nn {
namespace {

constexpr double momentum_decay = 0.9;
constexpr double square_decay = 0.99;
constexpr double weight_decay = 0.15;  // Small batches are noisy, and the noise must not pile up.
constexpr double adam_speed = 1.5;

/// A Newton-Schulz iteration that takes all singular values to about one.
Tensor orthogonalised(const Tensor& matrix) {
  if (matrix.size(0) > matrix.size(1)) return orthogonalised(matrix.t()).t();
  Tensor result = (matrix / (matrix.norm() + 1e-12)).to(quick_type(matrix.device()));
  for (int round = 0; round < 5; ++round) {
    const Tensor gram = result.mm(result.t());
    result = at::addmm(result, at::addmm(gram, gram, gram, -4.775, 2.0315), result, 3.4445);
  }
  return result.type_as(matrix);
}

Weights zeros_like(const Weights& weights) {
  Weights zeros = weights.copy(weights.all().begin()->second.device());
  for (const auto& entry : zeros.all()) entry.second.zero_();
  return zeros;
}

}  // namespace

Optimiser::Optimiser(Weights& weights)
    : weights_(weights), momentum_(zeros_like(weights)), squares_(zeros_like(weights)) {
  for (const auto& entry : weights.all()) entry.second.requires_grad_(true);
}

void Optimiser::step(double rate) {
  const c10::NoGradGuard no_gradients;
  ++steps_;
  for (const auto& [name, weight] : weights_.all()) {
    const Tensor gradient = std::exchange(weight.mutable_grad(), Tensor());
    if (!gradient.defined()) continue;
    const Tensor& momentum = momentum_.all().at(name);
    momentum.lerp_(gradient, 1 - momentum_decay);
    if (weight.dim() > 1) weight.mul_(1 - rate * weight_decay);
    if (name.ends_with(".weight") && !name.ends_with("head.weight")) {
      const Tensor ahead = at::lerp(gradient, momentum, momentum_decay).flatten(1);
      const double size =
          0.2 * std::sqrt(std::max(ahead.size(0), ahead.size(1)));  // As far as Adam would move.
      weight.add_(orthogonalised(ahead).reshape_as(weight), -rate * size);
    } else {
      const Tensor& squares = squares_.all().at(name);
      squares.lerp_(gradient.square(), 1 - square_decay);
      const Tensor deviation = (squares / (1 - std::pow(square_decay, steps_))).sqrt() + 1e-9;
      const double speed = name.ends_with("head.weight") ? 0.3 : adam_speed;
      weight.addcdiv_(momentum, deviation, -rate * speed / (1 - std::pow(momentum_decay, steps_)));
    }
  }
}

double scheduled_rate(double peak, int step, int steps) {
  constexpr double warm_up_steps = 40;
  constexpr double cooling_share = 0.6;
  return peak * std::min({1.0, (step + 1) / warm_up_steps, (steps - step) / (cooling_share * steps)});
}

void Optimiser::store(TensorFile& file) const {
  momentum_.store(file, ElementType::f32, "momentum/");
  squares_.store(file, ElementType::f32, "squares/");
  file.metadata["optimiser_steps"] = std::to_string(steps_);
}

void Optimiser::restore(const TensorFile& file) {
  for (const auto& [name, weight] : weights_.all()) {
    momentum_.all().at(name).copy_(from_stored(file.at("momentum/" + name, weight.sizes().vec())));
    squares_.all().at(name).copy_(from_stored(file.at("squares/" + name, weight.sizes().vec())));
  }
  steps_ = file.number("optimiser_steps", 0, std::numeric_limits<int>::max());
}

}  // namespace revisage::nn
