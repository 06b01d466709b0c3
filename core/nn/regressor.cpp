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

class TorchRegressor final : public Regressor {
 public:
  TorchRegressor(Weights weights, RegressorSettings settings)
      : weights_(std::make_unique<Weights>(std::move(weights))), settings_(settings) {}

  void save(const std::filesystem::path& path) const override {
    TensorFile file{.metadata = {{"width", std::to_string(settings_.width)},
                                 {"bottleneck", settings_.bottleneck ? "1" : "0"}}};
    for (int stage = 0; const int blocks : settings_.blocks)
      file.metadata[std::format("blocks{}", stage++)] = std::to_string(blocks);
    weights_->store(file, ElementType::f16);
    write_tensor_file(path, file, regressor_file);
  }

  std::array<float, outputs> predict(const Example& example) const override {
    const c10::InferenceMode inference;
    const Tensor numbers = regress(*weights_, settings_, stacked({&example, 1}, face::crop, at::kCPU));
    std::array<float, outputs> result{};
    std::copy_n(numbers.data_ptr<float>(), outputs, result.begin());
    return result;
  }

 private:
  std::unique_ptr<Weights> weights_;
  RegressorSettings settings_;
};

}  // namespace

SharedRegressor train_regressor(const RegressorTraining& options, const RegressorLessons& lessons,
                                const Task& task) {
  const at::Device device = resolve(options.device);
  Weights weights = fresh_regressor(options.network, options.seed).copy(device);
  Optimiser optimiser(weights);
  const Tensor scale = at::tensor(at::ArrayRef<float>(lessons.importance)).to(device);
  for (int step = 0; step < options.steps; ++step) {
    task.report({"Training", step, options.steps});
    std::vector<Example> examples;
    examples.reserve(options.batch_size);
    for (int index = 0; index < options.batch_size; ++index)
      examples.push_back(lessons.draw(Hash().add(options.seed).add(step).add(index).value()));
    const Tensor missed = regress(weights, options.network, stacked(examples, face::crop, device)) -
                          stacked(examples, face::coefficients, device).flatten(1);
    (missed.square() * scale).sum(1).sqrt().mean().backward();
    optimiser.step(scheduled_rate(regressor_rate, step, options.steps));
  }
  return std::make_shared<TorchRegressor>(weights.copy(at::kCPU), options.network);
}

SharedRegressor load_regressor(const std::filesystem::path& path) {
  const TensorFile file = read_tensor_file(path, regressor_file);
  RegressorSettings settings{.width = file.number("width", 1, 512),
                             .bottleneck = file.number("bottleneck", 0, 1) == 1};
  for (int stage = 0; int& blocks : settings.blocks)
    blocks = file.number(std::format("blocks{}", stage++), 1, 64);
  return std::make_shared<TorchRegressor>(Weights::from_file(file, at::kCPU), settings);
}

std::int64_t regressor_size(const RegressorSettings& settings) {
  const Weights weights = fresh_regressor(settings, 1);
  std::int64_t size = 0;
  for (const auto& entry : weights.all()) size += entry.second.numel();
  return size;
}

}  // namespace revisage::nn
