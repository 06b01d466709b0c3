#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/nn_interface/device.h"
#include "core/nn_interface/example.h"
#include "core/nn_interface/network_settings.h"

namespace revisage::nn {

struct TrainingOptions {
  std::vector<std::filesystem::path> packs;
  std::filesystem::path output;  ///< Rewritten at each checkpoint, which is kept beside it and resumed from.
  std::filesystem::path start;   ///< Weights to start from; may be empty.
  std::filesystem::path perceptual;  ///< See PerceptualLoss; without it the term is left out.
  NetworkSettings network;
  int steps = 9500;
  int batch_size = 16;
  int steps_between_checkpoints = 500;
  double rate = 0.0013;
  std::uint64_t seed = 1;
  int threads = 1;
  Device device = Device::automatic;
};

/// Mean PSNR inside the hole, on held-out people.
struct Validation {
  struct Row {
    int examples = 0;
    double smooth_fill = 0;
    double stage_one = 0;
    double stage_two = 0;
  };
  int step = 0;
  Row all;
  Row with_references;
  std::array<Row, 4> by_skin_tone;  ///< Of the examples without references; see PackEntry.
  StoredTensor sheet;               ///< Input, Stage I, Stage II and truth, side by side.

  std::string summary() const;
};

std::filesystem::path checkpoint_of(const std::filesystem::path& output);

}  // namespace revisage::nn
