#pragma once
// A model is a frame without samples, which says what every frame of a video is like.

#include "core/media/demuxer.h"
#include "core/media/orientation.h"

namespace revisage {

libav::Frame model_from(const AVFrame& first_picture, const Demuxer& details);

Orientation orientation_of(const AVFrame& model);

/// Gives a decoded picture the model's format and size, which a stream may stray from midway.
libav::Frame conformed(libav::Frame picture, const AVFrame& model);

}  // namespace revisage
