#pragma once

#include <filesystem>
#include <string>

#include "core/nn_interface/device.h"

namespace revisage::nn {

struct DeviceCheck {
  std::string device;
  double largest_difference = 0;  ///< Between its pictures, in the precision that it runs in, and the CPU's.
  double frames_per_second = 0;   ///< Through both networks, with the input already on the device.
};

/// Runs both networks on a batch of a pack's faces, on the CPU and on `device`. The batch is halved for as
/// long as the device runs out of memory.
DeviceCheck check_device(const std::filesystem::path& weights, const std::filesystem::path& pack,
                         Device device, int batch_size);

}  // namespace revisage::nn
