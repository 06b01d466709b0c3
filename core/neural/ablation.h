#pragma once

namespace revisage {

/// Parts of the inpainter to leave out, for measuring what each is worth.
struct Ablation {
  bool networks = false;
  bool stage_one = false;
  bool attention = false;
  bool flip = false;
  bool model_texture = false;
  bool borrowing = false;
  int attention_window = 3;
};

}  // namespace revisage
