#pragma once

#include "core/nn/device.h"
#include "core/nn/network_settings.h"
#include "core/nn/weights.h"

namespace revisage::nn {

inline constexpr FileKind inpainter_file{"inpainter", 1};

/// Throws an Error if CUDA is asked for and there is none.
at::Device resolve(Device device);

inline at::ScalarType inference_type(at::Device device) {
  return device.is_cuda() ? at::kHalf : at::kFloat;
}

NetworkSettings settings_in(const TensorFile& file);
TensorFile stored_inpainter(const Weights& weights, const NetworkSettings& settings, ElementType type);

}  // namespace revisage::nn
