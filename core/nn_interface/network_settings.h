#pragma once

namespace revisage::nn {

struct NetworkSettings {
  int width = 32;            ///< Channels at half size; each further halving adds as many again.
  int attention_window = 3;  ///< The side of frame-wise attention's square. Trained weights work with any.
};

}  // namespace revisage::nn
