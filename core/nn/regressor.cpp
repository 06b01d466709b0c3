#include "core/nn/regressor.h"

#include <format>

#include "core/base/hash.h"
#include "core/nn/optimiser.h"
#include "core/nn/runtime.h"

namespace revisage::nn {
namespace {

constexpr FileKind regressor_file{"face regressor", 1};
constexpr double regressor_rate = 0.003;

/// Without normalisation: each branch starts small instead, which also lets one face be run alone.
Tensor residual_block(const Layers& layers, const Tensor& input, std::int64_t width, std::int64_t stride,
                      bool bottleneck) {
  const std::int64_t outputs = bottleneck ? 4 * width : width;
  Tensor branch = input;
  if (bottleneck)
    branch = activate((layers / "narrow").convolve(branch, {.outputs = width, .kernel = 1, .gain = 1.4}));
  branch = activate((layers / "first").convolve(branch, {.outputs = width, .stride = stride, .gain = 1.4}));
  branch =
      (layers / "last").convolve(branch, {.outputs = outputs, .kernel = bottleneck ? 1 : 3, .gain = 0.3});
  if (stride == 1 && input.size(1) == outputs) return activate(input + branch);
  return activate(branch +
                  (layers / "shortcut")
                      .convolve(input, {.outputs = outputs, .kernel = 1, .stride = stride, .gain = 1.4}));
}

Tensor regress(Weights& weights, const RegressorSettings& settings, const Tensor& crops) {
  const Layers layers(weights, "regressor");
  const Tensor input = at::cat({4 * weighted_colour(crops) - 2 * known(crops), known(crops)}, 1)
                           .contiguous(at::MemoryFormat::ChannelsLast);
  Tensor features =
      activate((layers / "stem").convolve(input, {.outputs = settings.width, .kernel = 7, .stride = 2}));
  features = at::max_pool2d(features, 3, 2, 1);
  for (int stage = 0; stage < std::ssize(settings.blocks); ++stage) {
    for (int block = 0; block < settings.blocks.at(stage); ++block) {
      features =
          residual_block(layers / std::format("{}.{}", stage, block), features, settings.width << stage,
                         stage > 0 && block == 0 ? 2 : 1, settings.bottleneck);
    }
  }
  // No pooling: where things are is what is being asked.
  return (layers / "head").linear(features.flatten(1), Regressor::outputs, 0.05);
}

Weights fresh_regressor(const RegressorSettings& settings, std::uint64_t seed) {
  Weights weights = Weights::fresh(seed);
  regress(weights, settings, at::zeros({1, 4, face::side, face::side}));
  return weights;
}

}  // namespace

struct Regressor::State {
  Weights weights;
  RegressorSettings settings;
};

Regressor Regressor::train(const RegressorTraining& options,
                           const std::function<Example(std::uint64_t)>& draw,
                           std::span<const float, outputs> importance, const Task& task) {
  const at::Device device = resolve(options.device);
  Weights weights = fresh_regressor(options.network, options.seed).copy(device);
  Optimiser optimiser(weights);
  const Tensor scale = at::tensor(at::ArrayRef<float>(importance.data(), importance.size())).to(device);
  for (int step = 0; step < options.steps; ++step) {
    task.report({"Training", step, options.steps});
    std::vector<Example> examples;
    examples.reserve(options.batch_size);
    for (int index = 0; index < options.batch_size; ++index)
      examples.push_back(draw(Hash().add(options.seed).add(step).add(index).value()));
    const Tensor missed = regress(weights, options.network, stacked(examples, face::crop, device)) -
                          stacked(examples, face::coefficients, device).flatten(1);
    (missed.square() * scale).sum(1).sqrt().mean().backward();
    optimiser.step(scheduled_rate(regressor_rate, step, options.steps));
  }
  Regressor result;
  result.state_ = std::make_shared<State>(weights.copy(at::kCPU), options.network);
  return result;
}

Regressor Regressor::load(const std::filesystem::path& path) {
  const TensorFile file = read_tensor_file(path, regressor_file);
  RegressorSettings settings{.width = file.number("width", 1, 512),
                             .bottleneck = file.number("bottleneck", 0, 1) == 1};
  for (int stage = 0; int& blocks : settings.blocks)
    blocks = file.number(std::format("blocks{}", stage++), 1, 64);
  Regressor result;
  result.state_ = std::make_shared<State>(Weights::from_file(file, at::kCPU), settings);
  return result;
}

void Regressor::save(const std::filesystem::path& path) const {
  const RegressorSettings& settings = state_->settings;
  TensorFile file{.metadata = {{"width", std::to_string(settings.width)},
                               {"bottleneck", settings.bottleneck ? "1" : "0"}}};
  for (int stage = 0; const int blocks : settings.blocks)
    file.metadata[std::format("blocks{}", stage++)] = std::to_string(blocks);
  state_->weights.store(file, ElementType::f16);
  write_tensor_file(path, file, regressor_file);
}

std::array<float, Regressor::outputs> Regressor::predict(const Example& example) const {
  const c10::InferenceMode inference;
  const Tensor numbers =
      regress(state_->weights, state_->settings, stacked({&example, 1}, face::crop, at::kCPU));
  std::array<float, outputs> result{};
  std::copy_n(numbers.data_ptr<float>(), outputs, result.begin());
  return result;
}

std::int64_t regressor_size(const RegressorSettings& settings) {
  const Weights weights = fresh_regressor(settings, 1);
  std::int64_t size = 0;
  for (const auto& entry : weights.all()) size += entry.second.numel();
  return size;
}

}  // namespace revisage::nn
