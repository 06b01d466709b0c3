#include "core/media/chroma_grid.h"

#include <algorithm>
#include <cmath>

#include "core/media/samples.h"

namespace revisage {

ChromaGrid::ChromaGrid(const AVFrame& picture, cv::Rect area) {
  const AVPixFmtDescriptor& layout = layout_of(picture);
  const cv::Size samples = component_size(picture, 1);
  // In 256ths of the way from a block's first pixel to its last. Video that does not say is sited left.
  int site_x = 0;
  int site_y = 128;
  av_chroma_location_enum_to_pos(&site_x, &site_y, picture.chroma_location);
  const bool fields =
      (picture.flags & AV_FRAME_FLAG_INTERLACED) != 0 && layout.log2_chroma_h == 1 && samples.height > 1;
  columns_ = make_axis({area.x, area.br().x}, samples.width, layout.log2_chroma_w, site_x / 256.0F, false);
  rows_ = make_axis({area.y, area.br().y}, samples.height, layout.log2_chroma_h, site_y / 256.0F, fields);
}

ChromaGrid::Axis ChromaGrid::make_axis(cv::Range pixels, int samples, int shift, float site, bool fields) {
  const int block = 1 << shift;
  const int stride = fields ? 2 : 1;
  Axis axis{.first = samples};
  int last = 0;
  for (int pixel = pixels.start; pixel < pixels.end; ++pixel) {
    const int field = pixel % stride;
    const int line = pixel / stride;
    const float offset = fields ? 0.25F + 0.5F * field : site * (block - 1);
    const float position = (line - offset) / block;
    const int below = static_cast<int>(std::floor(position));
    const auto sample = [&](int index) {
      return std::clamp(index, 0, (samples - 1 - field) / stride) * stride + field;
    };
    const Tap tap{sample(below), sample(below + 1), sample(line >> shift), position - below};
    axis.first = std::min(axis.first, tap.before);
    last = std::max(last, tap.after);
    axis.taps.push_back(tap);
  }
  axis.count = last - axis.first + 1;
  for (Tap& tap : axis.taps) {
    for (int* index : {&tap.before, &tap.after, &tap.owner}) *index -= axis.first;
  }
  return axis;
}

cv::Mat1f ChromaGrid::pixels_from(const cv::Mat1f& samples) const {
  const int width = static_cast<int>(columns_.taps.size());
  cv::Mat1f wide(samples.rows, width);
  for (int y = 0; y < samples.rows; ++y) {
    const float* in = samples[y];
    float* out = wide[y];
    for (const Tap& tap : columns_.taps)
      *out++ = in[tap.before] + tap.share * (in[tap.after] - in[tap.before]);
  }
  cv::Mat1f pixels(static_cast<int>(rows_.taps.size()), width);
  for (int y = 0; y < pixels.rows; ++y) {
    const Tap tap = rows_.taps[y];
    const float* before = wide[tap.before];
    const float* after = wide[tap.after];
    float* out = pixels[y];
    for (int x = 0; x < width; ++x) out[x] = before[x] + tap.share * (after[x] - before[x]);
  }
  return pixels;
}

cv::Mat1f ChromaGrid::gathered(const cv::Mat1f& pixels) const {
  cv::Mat1f wide(rows_.count, pixels.cols, 0.0F);
  for (int y = 0; y < pixels.rows; ++y) {
    const Tap tap = rows_.taps[y];
    const float* in = pixels[y];
    for (const auto& [row, share] : {std::pair(tap.before, 1 - tap.share), std::pair(tap.after, tap.share)}) {
      float* out = wide[row];
      for (int x = 0; x < pixels.cols; ++x) out[x] += share * in[x];
    }
  }
  cv::Mat1f samples(window().size(), 0.0F);
  for (int y = 0; y < samples.rows; ++y) {
    const float* in = wide[y];
    float* out = samples[y];
    for (const Tap& tap : columns_.taps) {
      out[tap.before] += (1 - tap.share) * *in;
      out[tap.after] += tap.share * *in++;
    }
  }
  return samples;
}

cv::Mat1b ChromaGrid::owners_of(const cv::Mat1b& pixels) const {
  cv::Mat1b owners(window().size(), 0);
  for (int y = 0; y < pixels.rows; ++y) {
    const uchar* in = pixels[y];
    uchar* out = owners[rows_.taps[y].owner];
    for (const Tap& tap : columns_.taps) out[tap.owner] |= *in++;
  }
  return owners;
}

cv::Mat1f ChromaGrid::fit(const cv::Mat1f& wanted, const cv::Mat1f& weight, const cv::Mat1b& movable) const {
  cv::Mat1f gain;
  cv::divide(1, gathered(weight) + 1e-6F, gain);
  gain.setTo(0, ~movable);
  // Richardson iteration. The first step is plain downsampling; the longer ones undo its blur, and
  // together they shrink every error with an eigenvalue of 1/4 to 1 at least eightfold.
  cv::Mat1f change;
  cv::multiply(gathered(wanted.mul(weight)), gain, change);
  cv::Mat1f residual;
  for (const float step : {1.5F, 3.0F}) {
    cv::subtract(wanted, pixels_from(change), residual);
    cv::multiply(residual, weight, residual);
    change += gathered(residual).mul(gain, step);
  }
  return change;
}

}  // namespace revisage
