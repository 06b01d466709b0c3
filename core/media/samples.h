#pragma once
// The samples of a decoded picture, whatever its layout. Components are Y, U, V or R, G, B, then alpha.

#include <opencv2/core.hpp>

#include "core/media/libav.h"
#include "core/media/orientation.h"
#include "core/media/video_frame.h"

namespace revisage {

struct VideoFrame::Planes {
  libav::Frame picture;  ///< In a format that workable_format() gives.
  Orientation orientation;
  bool damaged = false;
};

const AVPixFmtDescriptor& layout_of(const AVFrame& picture);
AVPixelFormat format_of(const AVFrame& picture);
bool is_rgb(AVPixelFormat format);
bool has_alpha(AVPixelFormat format);
int bit_depth(AVPixelFormat format);

/// 1 for grey, else 3.
int colour_components(const AVFrame& picture);
int all_components(const AVFrame& picture);

/// `format` if each of its samples can be addressed, else one that holds the same values and can.
AVPixelFormat workable_format(AVPixelFormat format);

/// yuv420p for yuvj420p, and so on.
AVPixelFormat without_range_tag(AVPixelFormat format);

/// Replaces tags that cannot be true, and the formats that only stand for a tag.
void normalise_tags(AVFrame& picture);

/// The picture in the format, size, range and matrix of `model`.
libav::Frame converted(const AVFrame& picture, const AVFrame& model);

/// The picture with its samples moved so that it needs no turning.
libav::Frame turned_upright(const AVFrame& picture, const Orientation& orientation);

cv::Size component_size(const AVFrame& picture, int component);

/// One channel of raw samples, of the type that they are stored in. It may share the picture's memory.
cv::Mat samples_of(const AVFrame& picture, int component, cv::Rect area);

/// Rounds `values` to what the format can hold, and stores those that `where` selects.
void store_samples(AVFrame& picture, int component, cv::Rect area, const cv::Mat1f& values,
                   const cv::Mat1b& where);

bool is_full_range(const AVFrame& picture);

/// Affine maps between raw samples and RGB in 0..1. Grey pictures use the first component only.
struct ColourMatrix {
  explicit ColourMatrix(const AVFrame& picture);

  cv::Matx34f rgb_from_samples;
  cv::Matx34f samples_from_rgb;
};

}  // namespace revisage
