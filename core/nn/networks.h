#pragma once

#include "core/nn/weights.h"
#include "core/nn_interface/network_settings.h"

namespace revisage::nn {

/// The tensors of example.h, batched.
struct UvInput {
  Tensor input, valid, flipped, model, base, borrowed, doubt, references, reference_trust;

  static UvInput of(std::span<const Example> examples, at::Device device);
  UvInput mirror_image() const;
};

struct WindowInput {
  Tensor input, base, borrowed, mirrored, doubt, references, skin;

  static WindowInput of(std::span<const Example> examples, at::Device device);
  WindowInput mirror_image() const;
};

/// Both networks weigh the pictures that they are offered, pixel by pixel, and add a correction of their own.
/// Known pixels pass through (equation 8).
struct Completion {
  Tensor picture;
  Tensor gates;      ///< As in example.h.
  Tensor attention;  ///< Stage I only; undefined without references.
};

/// Stage I: MUC-Net.
Completion complete_uv(Weights& weights, const NetworkSettings& settings, const UvInput& uv);

/// The UV maps looked up at `places`: masked, and unknown where there is no face.
Tensor back_projection(const Tensor& maps, const Tensor& places);

/// Stage II: FVR-Net. `face` is the masked back-projection. The sides are multiples of 16.
Completion refine_window(Weights& weights, const NetworkSettings& settings, const WindowInput& window,
                         const Tensor& face);

}  // namespace revisage::nn
