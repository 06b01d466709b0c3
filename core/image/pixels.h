#pragma once

#include <algorithm>

#include <opencv2/core.hpp>

namespace revisage {

/// The image of `function` applied to the pixels of images of one size.
template <class Function, class First, class... Others>
auto map_pixels(const Function& function, const cv::Mat_<First>& first, const cv::Mat_<Others>&... others) {
  using Pixel = std::invoke_result_t<Function, const First&, const Others&...>;
  CV_Assert(((others.size() == first.size()) && ...));
  cv::Mat_<Pixel> result(first.size());
  const int width = first.cols;
  for (int y = 0; y < first.rows; ++y) {
    [&](Pixel* out, const auto*... rows) {
      for (int x = 0; x < width; ++x) out[x] = function(rows[x]...);
    }(result[y], first[y], others[y]...);
  }
  return result;
}

/// Left and right swapped.
template <class Pixel>
cv::Mat_<Pixel> mirror_image(const cv::Mat_<Pixel>& image) {
  cv::Mat_<Pixel> result;
  cv::flip(image, result, 1);
  return result;
}

inline cv::Vec3f rgb(const cv::Vec4f& pixel) {
  return {pixel[0], pixel[1], pixel[2]};
}

inline cv::Vec4f with_weight(const cv::Vec3f& colour, float weight) {
  return {colour[0] * weight, colour[1] * weight, colour[2] * weight, weight};
}

/// The colour of a MaskedImage's pixel.
inline cv::Vec3f unweighted(const cv::Vec4f& pixel) {
  return rgb(pixel) * (1 / std::max(pixel[3], 1e-6F));
}

/// 0 at `from`, 1 at `to`, and flat beyond both.
inline float ramp(float value, float from, float to) {
  return std::clamp((value - from) / (to - from), 0.0F, 1.0F);
}

/// Bilinear lookup with pixel centres at whole numbers; zero outside the image.
template <class Pixel>
CV_ALWAYS_INLINE Pixel sample(const cv::Mat_<Pixel>& image, cv::Point2f at) {
  if (!(at.x > -0.5F && at.y > -0.5F && at.x < image.cols - 0.5F && at.y < image.rows - 0.5F)) return {};
  at = {std::max(at.x, 0.0F), std::max(at.y, 0.0F)};
  const int x = static_cast<int>(at.x);
  const int y = static_cast<int>(at.y);
  const int next_x = std::min(x + 1, image.cols - 1);
  const Pixel* top = image[y];
  const Pixel* bottom = image[std::min(y + 1, image.rows - 1)];
  const float right = at.x - x;
  const float down = at.y - y;
  const Pixel upper = top[x] + (top[next_x] - top[x]) * right;
  const Pixel lower = bottom[x] + (bottom[next_x] - bottom[x]) * right;
  return upper + (lower - upper) * down;
}

/// `image` looked up at each of `positions`.
template <class Pixel>
cv::Mat_<Pixel> warped(const cv::Mat_<Pixel>& image, const cv::Mat2f& positions) {
  return map_pixels([&](const cv::Vec2f& at) { return sample(image, {at[0], at[1]}); }, positions);
}

}  // namespace revisage
