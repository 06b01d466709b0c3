#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/watermark/ink.h"

namespace revisage {

/// What subsampling does to colour differences, as a Gaussian.
inline constexpr float colour_blur = 0.9F;

/// A translucent overlay: what is seen is I = tint + (1 - opacity) J, for the picture J.
struct Matte {
  /// Above this, too little of the picture is left to recover.
  static constexpr float most_opacity = 0.82F;

  static Matte clear(cv::Size size);
  static Matte of_colour(const cv::Vec3f& colour, const cv::Mat1f& opacity);

  bool empty() const { return tint.empty(); }
  cv::Size size() const { return tint.size(); }

  /// Where the overlay has any effect.
  cv::Mat1b support() const;

  /// This matte with `lower` beneath it.
  Matte over(const Matte& lower) const;

  cv::Mat3f tint;             ///< Opacity times colour, in luma and colour differences.
  cv::Mat2f opacity;          ///< For luma, and for the colour differences, which video blurs.
  cv::Mat1f noise;            ///< The deviation of the compression noise in the recovered picture.
  std::vector<Probe> probes;  ///< Where to see how strongly a frame shows the overlay.
};

/// Inverts the blend of the overlay at `strength` (0..1). Both pictures are luma and colour differences.
cv::Mat3f inverted(const Matte& matte, const cv::Mat3f& seen, float strength = 1);

FrameStack inverted(const Matte& matte, const FrameStack& seen);

struct Strength {
  float value = 0;  ///< 1 if the overlay is fully there, 0 if not at all.
  float doubt = 0;  ///< The standard error.
};

Strength measure_strength(const Matte& matte, const cv::Mat3f& seen);

/// Exactly 0 or 1 unless the frame clearly shows a fade, so that noise does not make the result flicker.
float settled(Strength strength);

/// The RGB picture under the overlay, without the noise that inverting brings up.
cv::Mat3f unblend(const Matte& matte, const cv::Mat3f& seen, float strength);

}  // namespace revisage
