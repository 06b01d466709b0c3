#include "core/nn_interface/training.h"

#include <format>

namespace revisage::nn {

std::string Validation::summary() const {
  std::string text = std::format("step {}: held-out PSNR of a smooth fill / Stage I / Stage II", step);
  const auto add = [&](const char* name, const Row& row) {
    if (row.examples == 0) return;
    text += std::format("; {} ({}) {:.2f} / {:.2f} / {:.2f}", name, row.examples, row.smooth_fill,
                        row.stage_one, row.stage_two);
  };
  add("all", all);
  add("with references", with_references);
  for (int tone = 0; const char* name : {"no face", "dark skin", "medium skin", "light skin"})
    add(name, by_skin_tone.at(tone++));
  return text;
}

std::filesystem::path checkpoint_of(const std::filesystem::path& output) {
  return std::filesystem::path(output).concat(".checkpoint");
}

}  // namespace revisage::nn
