#pragma once

#include <filesystem>

#include "core/nn_interface/device.h"
#include "core/nn_interface/inpainter.h"

namespace revisage::nn {

/// Throws an Error if the file is missing or damaged, or the device is not there.
SharedInpainter load_inpainter(const std::filesystem::path& path, Device device);
SharedInpainter inpainter_from(const TensorFile& file, Device device);

}  // namespace revisage::nn
