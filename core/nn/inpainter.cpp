#include "core/nn/inpainter.h"

#include <ATen/Parallel.h>

#include "core/nn/objective.h"
#include "core/nn/optimiser.h"
#include "core/nn/runtime.h"

namespace revisage::nn {
namespace {

constexpr double adaptation_rate = 3e-4;
constexpr int adaptation_batch = 4;

/// Frames are shared out between threads already; more threads inside each would only compete with them.
void use_this_thread_only() {
  if (at::get_num_threads() != 1) at::set_num_threads(1);
}

/// The mean of a completion and that of the mirror image. Their errors partly cancel.
Completion averaged(const Completion& plain, const Completion& mirrored) {
  return {(plain.picture + mirror_of(mirrored.picture)) / 2, (plain.gates + mirror_of(mirrored.gates)) / 2,
          plain.attention};
}

}  // namespace

struct Inpainter::State {
  Weights weights;
  NetworkSettings settings;
  at::Device device;
};

Inpainter Inpainter::load(const std::filesystem::path& path, Device device) {
  return from_file(read_networks(path, inpainter_file), device);
}

Inpainter Inpainter::from_file(const TensorFile& file, Device device) {
  use_this_thread_only();
  const at::Device place = resolve(device);
  Inpainter inpainter;
  inpainter.state_ =
      std::make_shared<State>(Weights::from_file(file, place, "weights/"), settings_in(file), place);
  return inpainter;
}

Inpainter Inpainter::both_ways() const {
  Inpainter copy = *this;
  copy.both_ways_ = true;
  return copy;
}

TensorFile Inpainter::stored() const {
  return stored_inpainter(state_->weights, state_->settings, ElementType::f32);
}

Example Inpainter::complete_uv(const Example& example, int attention_window) const {
  use_this_thread_only();
  const c10::InferenceMode inference;
  NetworkSettings settings = state_->settings;
  settings.attention_window = attention_window;
  const UvInput input = UvInput::of({&example, 1}, state_->device);
  Completion completion = nn::complete_uv(state_->weights, settings, input);
  if (both_ways_)
    completion = averaged(completion, nn::complete_uv(state_->weights, settings, input.mirror_image()));
  Example result{.tensors = {{uv::output, stored_image(completion.picture[0])},
                             {uv::gates, stored_image(completion.gates[0])}}};
  if (completion.attention.defined())
    result.tensors[uv::attention] = to_stored(completion.attention[0].flatten(0, 1).unsqueeze(2));
  return result;
}

Example Inpainter::refine_window(const Example& example) const {
  use_this_thread_only();
  const c10::InferenceMode inference;
  const WindowInput input = WindowInput::of({&example, 1}, state_->device);
  const Tensor face = stacked({&example, 1}, window::face, state_->device);
  Completion completion = nn::refine_window(state_->weights, state_->settings, input, face);
  if (both_ways_)
    completion = averaged(completion, nn::refine_window(state_->weights, state_->settings,
                                                        input.mirror_image(), mirror_of(face)));
  return {.tensors = {{window::output, stored_image(completion.picture[0])},
                      {window::gates, stored_image(completion.gates[0])}}};
}

Inpainter Inpainter::adapted(std::span<const Example> examples, int steps, const Task& task) const {
  if (examples.empty()) return *this;
  use_this_thread_only();
  Weights weights = state_->weights.copy(state_->device);
  Optimiser optimiser(weights);
  std::mt19937_64 random(1);
  for (int step = 0; step < steps; ++step) {
    task.report({"Adapting", step, steps});
    for (int index = 0; index < adaptation_batch; ++index) {
      Batch batch = Batch::of(examples.subspan(random() % examples.size(), 1), state_->device);
      if (random() % 2 == 0) batch.mirror();
      run_batch(weights, state_->settings, batch, nullptr).loss.backward();
    }
    optimiser.step(adaptation_rate * (steps - step) / steps);
  }
  Inpainter result;
  result.state_ = std::make_shared<State>(weights.copy(state_->device), state_->settings, state_->device);
  return result;
}

}  // namespace revisage::nn
