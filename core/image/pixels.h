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

/// Catmull-Rom lookup in a MaskedImage. Beside a gap or the edge it is bilinear, so that nothing overshoots.
inline cv::Vec4f sample_sharply(const cv::Mat4f& image, cv::Point2f at) {
  if (!(at.x >= 1 && at.y >= 1 && at.x < image.cols - 2 && at.y < image.rows - 2)) return sample(image, at);
  const auto weights = [](float t) {
    return cv::Vec4f(((2 - t) * t - 1) * t, (3 * t - 5) * t * t + 2, ((4 - 3 * t) * t + 1) * t,
                     (t - 1) * t * t) /
           2;
  };
  const int x = static_cast<int>(at.x);
  const int y = static_cast<int>(at.y);
  const cv::Vec4f across = weights(at.x - x);
  const cv::Vec4f down = weights(at.y - y);
  cv::Vec4f sum;
  for (int row = 0; row < 4; ++row) {
    const cv::Vec4f* p = image[y + row - 1] + x - 1;
    sum += (p[0] * across[0] + p[1] * across[1] + p[2] * across[2] + p[3] * across[3]) * down[row];
  }
  return std::abs(sum[3] - 1) < 1e-3F ? sum : sample(image, at);
}

/// `image` looked up at each of `positions`.
template <class Pixel>
cv::Mat_<Pixel> warped(const cv::Mat_<Pixel>& image, const cv::Mat2f& positions) {
  return map_pixels([&](const cv::Vec2f& at) { return sample(image, {at[0], at[1]}); }, positions);
}

}  // namespace revisage
