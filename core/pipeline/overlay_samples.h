#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/base/frame_range.h"
#include "core/media/video.h"
#include "core/watermark/frame_stack.h"

namespace revisage {

/// Pixels beside a mask that are read with it, to show the picture that surrounds an overlay.
inline constexpr int overlay_margin = 12;

/// An area of a frame in luma and colour differences. Where it reaches beyond the frame, the border repeats.
cv::Mat3f ycc_of(const VideoFrame& frame, cv::Rect area);

/// Extends an image of the part of `area` that is inside the frame to all of `area`, likewise.
cv::Mat extended_to(const cv::Mat& inside, cv::Rect area, cv::Size frame);

/// How many frames of this size to learn an overlay from, so that memory stays bounded.
int sample_count(cv::Size area);

/// Up to `count` frames spread over the range. In a long range they lie soon after keyframes, so that
/// little has to be decoded.
std::vector<int> spread_frames(const Video& video, FrameRange range, int count);

struct Sample {
  int frame = 0;
  cv::Rect area;
};

/// The samples have areas of one size, and are read in the order given.
FrameStack read_stack(VideoReader& reader, std::span<const Sample> samples, const Task& task);
FrameStack read_stack(VideoReader& reader, std::span<const int> frames, cv::Rect area, const Task& task);

/// The whole factor by which to shrink frames so that their longer side is at most about `side`.
int reduction_to(cv::Size frame, int side);

/// The luma of `area`, which is inside the frame, shrunk by `reduction`.
cv::Mat1b grey_of(const VideoFrame& frame, cv::Rect area, int reduction);

}  // namespace revisage
