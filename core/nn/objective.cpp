#include "core/nn/objective.h"

namespace revisage::nn {
namespace {

constexpr double uv_weight = 1;               // The paper's lambda alpha,
constexpr double back_projection_weight = 2;  // and lambda beta.
constexpr double perceptual_weight = 0.1;
constexpr std::int64_t perceptual_examples = 2;  // Of each batch: the term costs more than the network.
constexpr double relative_weight = 0.15;

/// Beyond the paper. An easy hole that goes wrong shows as much as a hard one, so errors also count in
/// decibels.
Tensor relative_loss(const Tensor& output, const Tensor& truth, const Tensor& hole) {
  return relative_weight * (squared_error(output, truth, hole) + 3e-4).log().mean();
}

/// The truth where it is known, and `elsewhere` in its gaps.
Tensor completed(const Tensor& truth, const Tensor& elsewhere) {
  return at::addcmul(weighted_colour(truth), 1 - known(truth), elsewhere.detach());
}

Tensor random_colour_matrices(std::int64_t count, std::mt19937_64& random) {
  std::normal_distribution<float> normal;
  std::vector<float> numbers;
  for (std::int64_t example = 0; example < count; ++example) {
    const float light = std::exp(0.3F * normal(random) - 0.15F);
    const float saturation = 1 + 0.2F * normal(random);
    for (int row = 0; row < 3; ++row) {
      const float gain = light * std::exp(0.08F * normal(random));
      for (int column = 0; column < 3; ++column)
        numbers.push_back(gain * ((1 - saturation) / 3 + (row == column ? saturation : 0)));
    }
  }
  return at::tensor(numbers).view({count, 3, 3});
}

}  // namespace

Batch Batch::of(std::span<const Example> examples, at::Device device) {
  Batch batch{.window = WindowInput::of(examples, device), .truth = stacked(examples, window::truth, device)};
  if (examples.front().tensors.contains(uv::truth)) {
    batch.uv = UvInput::of(examples, device);
    batch.uv_truth = stacked(examples, uv::truth, device);
    batch.uv_places = stacked(examples, window::uv_places, device);
  }
  return batch;
}

void Batch::augment(std::mt19937_64& random) {
  const Tensor matrices = random_colour_matrices(truth.size(0), random).to(truth.device());
  for (Tensor* image :
       {&uv.input, &uv.flipped, &uv.model, &uv.base, &uv.borrowed, &uv.references, &uv_truth, &window.input,
        &window.base, &window.borrowed, &window.mirrored, &window.references, &truth}) {
    if (!image->defined()) continue;
    const Tensor colour = weighted_colour(*image).flatten(-2);
    colour.copy_(at::matmul(image->dim() == 5 ? matrices.unsqueeze(1) : matrices, colour));
  }
  if (random() % 2 == 0) mirror();
}

void Batch::mirror() {
  *this = {uv.mirror_image(), window.mirror_image(), mirror_of(uv_truth), mirror_of(uv_places),
           mirror_of(truth)};
  if (has_face()) uv_places.select(1, 0).neg_();
}

Outcome run_batch(Weights& weights, const NetworkSettings& settings, const Batch& batch,
                  PerceptualLoss* perceptual) {
  const WindowInput& window = batch.window;
  const Tensor truth = completed(batch.truth, window.base);
  const Tensor hole = (known(batch.truth) - known(window.input)).clamp_min(0);
  // What even the truth lacks, such as the outside of the frame, is not judged.
  const auto judged = [&](const Tensor& picture) { return at::lerp(truth, picture, known(batch.truth)); };

  Outcome outcome{at::zeros({}, truth.options()), window.base, {}, hole};
  Tensor face = at::zeros_like(window.input);
  if (batch.has_face()) {
    const Tensor map = complete_uv(weights, settings, batch.uv).picture;
    face = back_projection(map, batch.uv_places);
    const Tensor rendered = weighted_colour(face);
    const Tensor uv_truth = completed(batch.uv_truth, batch.uv.base);
    const Tensor face_hole = hole * known(face).detach();
    outcome.loss = uv_weight * completion_loss(map, uv_truth, known(batch.uv_truth)) +
                   back_projection_weight * (completion_loss(rendered, truth, face_hole) +
                                             relative_loss(rendered, truth, face_hole));
    outcome.face = at::lerp(window.base, rendered.detach(), face_hole);
    face = face.detach();  // Each stage learns from its own losses.
  }
  outcome.picture = judged(refine_window(weights, settings, window, face).picture);
  outcome.loss = outcome.loss + refinement_loss(outcome.picture, truth, hole) +
                 relative_loss(outcome.picture, truth, hole);
  if (perceptual) {
    const auto first = [](const Tensor& pictures) { return pictures.slice(0, 0, perceptual_examples); };
    outcome.loss = outcome.loss + perceptual_weight * (*perceptual)(first(outcome.picture), first(truth));
  }
  return outcome;
}

}  // namespace revisage::nn
