#pragma once

#include "core/nn/weights.h"
#include "core/nn_interface/device.h"
#include "core/nn_interface/network_settings.h"

namespace revisage::nn {

inline constexpr FileKind inpainter_file{"inpainter", 2};
inline constexpr FileKind checkpoint_file{"training checkpoint", 2};

/// Throws an Error if CUDA is asked for and there is none.
at::Device resolve(Device device);

/// Weights or a checkpoint of any version, in today's layout.
TensorFile read_networks(const std::filesystem::path& path, FileKind kind);
NetworkSettings settings_in(const TensorFile& file);
TensorFile stored_inpainter(const Weights& weights, const NetworkSettings& settings, ElementType type);

}  // namespace revisage::nn
