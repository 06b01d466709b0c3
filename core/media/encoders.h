#pragma once

#include <string_view>

#include "core/media/libav.h"

namespace revisage {

/// An encoder's setting for quality, on which lower is better.
struct QualityDial {
  int finest = 0;          ///< Matching a source goes no further than this: nothing more would be seen.
  int usual = 0;           ///< Looks like any source, when there is no size to match.
  int coarsest = 0;        ///< Matching a source goes no further than this, however small the source is.
  int limit = 0;           ///< The highest that the encoder takes. 0 if it has no such setting.
  double per_halving = 0;  ///< The steps that halve the size.
};

/// How a codec is encoded.
struct Encoder {
  AVCodecID id;
  const char* name;
  const char* options;  ///< key=value, with spaces between.
  QualityDial dial;
  const char* lossless_options = nullptr;  ///< Null if it cannot be lossless.
  /// Turns 0 (ultrafast) to 8 (veryslow) into options. Null for the codecs that take no CRF either.
  void (*set_speed)(int effort, libav::Options& options) = nullptr;

  const AVCodec* codec() const { return avcodec_find_encoder_by_name(name); }
};

/// Null if that codec is not written.
const Encoder* find_encoder(AVCodecID codec);

/// 0 for "ultrafast" to 8 for "veryslow", the default's for "", and -1 for any other name.
int effort_of(std::string_view preset);

}  // namespace revisage
