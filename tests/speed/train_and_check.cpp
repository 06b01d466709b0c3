// The program behind packaging/gpu/train-and-check.
#include <iostream>

#include "core/nn/device_check.h"
#include "core/nn/trainer.h"

int main(int argc, char** argv) try {
  using namespace revisage;
  if (argc < 4 || argc > 5) throw Error("usage: train-and-check PACK WEIGHTS_OUT STEPS [BATCH]");
  nn::TrainingOptions options{.packs = {argv[1]}, .output = argv[2], .steps = std::stoi(argv[3])};
  if (argc == 5) options.batch_size = std::max(1, std::stoi(argv[4]));
  nn::train(options, [](const nn::Validation& validation) { std::cout << validation.summary() << '\n'; }, {});

  const auto [device, difference, speed] =
      nn::check_device(options.output, argv[1], Device::automatic, options.batch_size);
  std::cout << device << ": " << speed << " frames/s; largest difference from the CPU " << difference << '\n';
  constexpr double half_precision_tolerance = 0.03;
  return difference < half_precision_tolerance ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
