#pragma once

#include <cstdint>

#include "core/borrow/hole_window.h"
#include "core/face/face_kit.h"
#include "core/training/training_set.h"

namespace revisage {

struct PackOptions {
  std::filesystem::path output;
  int examples = 12'000;
  std::uint64_t most_bytes = 0;  ///< 0 for no limit.
  std::uint64_t seed = 1;
};

/// Hides parts of short clips and runs the real tracking and borrowing on them, so that the networks learn
/// from the very errors that they will meet.
void build_pack(const FaceKit& kit, const std::vector<TrainingFile>& files, const PackOptions& options,
                const Task& task);

/// The window at the one size that examples have: scaled down a little if that makes it fit, else a part of
/// it.
HoleWindow training_window(HoleWindow window, cv::RNG& random);

}  // namespace revisage
