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

class TorchInpainter final : public Inpainter {
 public:
  TorchInpainter(Weights weights, NetworkSettings settings, at::Device device)
      : weights_(std::make_shared<Weights>(std::move(weights))), settings_(settings), device_(device) {}

  TensorFile stored() const override { return stored_inpainter(*weights_, settings_, ElementType::f32); }
  Example complete_uv(const Example& example, int attention_window) const override;
  Example refine_window(const Example& example) const override;
  SharedInpainter adapted(std::span<const Example> examples, int steps, const Task& task) const override;
  SharedInpainter both_ways() const override {
    auto copy = std::make_shared<TorchInpainter>(*this);
    copy->both_ways_ = true;
    return copy;
  }

 private:
  std::shared_ptr<Weights> weights_;
  NetworkSettings settings_;
  at::Device device_;
  bool both_ways_ = false;
};

Example TorchInpainter::complete_uv(const Example& example, int attention_window) const {
  use_this_thread_only();
  const c10::InferenceMode inference;
  NetworkSettings settings = settings_;
  settings.attention_window = attention_window;
  const UvInput input = UvInput::of({&example, 1}, device_);
  Completion completion = nn::complete_uv(*weights_, settings, input);
  if (both_ways_)
    completion = averaged(completion, nn::complete_uv(*weights_, settings, input.mirror_image()));
  Example result{.tensors = {{uv::output, stored_image(completion.picture[0])},
                             {uv::gates, stored_image(completion.gates[0])}}};
  if (completion.attention.defined())
    result.tensors[uv::attention] = to_stored(completion.attention[0].flatten(0, 1).unsqueeze(2));
  return result;
}

Example TorchInpainter::refine_window(const Example& example) const {
  use_this_thread_only();
  const c10::InferenceMode inference;
  const WindowInput input = WindowInput::of({&example, 1}, device_);
  const Tensor face = stacked({&example, 1}, window::face, device_);
  Completion completion = nn::refine_window(*weights_, settings_, input, face);
  if (both_ways_)
    completion =
        averaged(completion, nn::refine_window(*weights_, settings_, input.mirror_image(), mirror_of(face)));
  return {.tensors = {{window::output, stored_image(completion.picture[0])},
                      {window::gates, stored_image(completion.gates[0])}}};
}

SharedInpainter TorchInpainter::adapted(std::span<const Example> examples, int steps,
                                        const Task& task) const {
  if (examples.empty()) return std::make_shared<TorchInpainter>(*this);
  use_this_thread_only();
  Weights weights = weights_->copy(device_);
  Optimiser optimiser(weights);
  std::mt19937_64 random(1);
  for (int step = 0; step < steps; ++step) {
    task.report({"Adapting", step, steps});
    for (int index = 0; index < adaptation_batch; ++index) {
      Batch batch = Batch::of(examples.subspan(random() % examples.size(), 1), device_);
      if (random() % 2 == 0) batch.mirror();
      run_batch(weights, settings_, batch, nullptr).loss.backward();
    }
    optimiser.step(adaptation_rate * (steps - step) / steps);
  }
  return std::make_shared<TorchInpainter>(weights.copy(device_), settings_, device_);
}

}  // namespace

SharedInpainter load_inpainter(const std::filesystem::path& path, Device device) {
  return inpainter_from(read_networks(path, inpainter_file), device);
}

SharedInpainter inpainter_from(const TensorFile& file, Device device) {
  use_this_thread_only();
  const at::Device place = resolve(device);
  return std::make_shared<TorchInpainter>(Weights::from_file(file, place, "weights/"), settings_in(file),
                                          place);
}

}  // namespace revisage::nn
