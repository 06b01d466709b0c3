#include "core/pipeline/overlay_samples.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "core/watermark/ycc.h"

namespace revisage {

cv::Mat3f ycc_of(const VideoFrame& frame, cv::Rect area) {
  return extended_to(to_ycc(frame.colour(area & cv::Rect({}, frame.size()))), area, frame.size());
}

cv::Mat extended_to(const cv::Mat& inside, cv::Rect area, cv::Size frame) {
  const cv::Rect part = area & cv::Rect({}, frame);
  if (part == area) return inside;
  cv::Mat whole;
  cv::copyMakeBorder(inside, whole, part.y - area.y, area.br().y - part.br().y, part.x - area.x,
                     area.br().x - part.br().x, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  return whole;
}

int sample_count(cv::Size area) {
  constexpr int most_pixels = 8'000'000;
  return std::clamp(most_pixels / std::max(area.area(), 1), 5, 32);
}

std::vector<int> spread_frames(const Video& video, FrameRange range, int count) {
  constexpr int cheap_frames = 24;
  count = std::min(count, range.size());
  std::vector<int> frames;
  for (int index = 0; index < count; ++index) {
    int frame = range.first + static_cast<int>((2LL * index + 1) * range.size() / (2 * count));
    if (range.size() > count * cheap_frames) {
      const int start =
          std::max(video.keyframe_before(frame), frames.empty() ? range.first : frames.back() + 1);
      const bool new_keyframe = frames.empty() || video.keyframe_before(frame) > frames.back();
      if (new_keyframe) frame = start + (frame - start) % cheap_frames;
    }
    frames.push_back(frame);
  }
  return frames;
}

FrameStack read_stack(VideoReader& reader, std::span<const Sample> samples, const Task& task) {
  std::vector<cv::Mat3f> frames;
  frames.reserve(samples.size());
  for (const Sample& sample : samples) {
    task.throw_if_stopped();
    frames.push_back(ycc_of(reader.read(sample.frame, task.silent()), sample.area));
  }
  return FrameStack(std::move(frames));
}

FrameStack read_stack(VideoReader& reader, std::span<const int> frames, cv::Rect area, const Task& task) {
  std::vector<Sample> samples;
  samples.reserve(frames.size());
  for (const int frame : frames) samples.push_back({frame, area});
  return read_stack(reader, samples, task);
}

int reduction_to(cv::Size frame, int side) {
  return std::min({(std::max(frame.width, frame.height) + side - 1) / side, frame.width, frame.height});
}

cv::Mat1b grey_of(const VideoFrame& frame, cv::Rect area, int reduction) {
  const cv::Size size(std::max(area.width / reduction, 1), std::max(area.height / reduction, 1));
  cv::Mat grey;
  if (area.size() == frame.size()) {
    cv::cvtColor(frame.picture(size), grey, cv::COLOR_RGB2GRAY);
    return grey;
  }
  cv::cvtColor(frame.colour(area), grey, cv::COLOR_RGB2GRAY);
  cv::resize(grey, grey, size, 0, 0, cv::INTER_AREA);
  grey.convertTo(grey, CV_8U, 255);
  return grey;
}

}  // namespace revisage
