#include "core/neural/fine_detail.h"

#include <algorithm>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "core/image/pixels.h"

namespace revisage {
namespace {

constexpr double detail_radius = 1.5;
constexpr float sharpening = 0.1F;

/// The deviation of the noise in brightness, from the median of a filter that is blind to edges and slopes.
float grain_of(const MaskedImage& seen) {
  std::vector<float> responses;
  for (int y = 0; y + 1 < seen.rows; y += 2) {
    for (int x = 0; x + 1 < seen.cols; x += 2) {
      if (seen(y, x)[3] * seen(y, x + 1)[3] * seen(y + 1, x)[3] * seen(y + 1, x + 1)[3] < 1) continue;
      responses.push_back(
          std::abs(brightness(seen(y, x) - seen(y, x + 1) - seen(y + 1, x) + seen(y + 1, x + 1))) / 2);
    }
  }
  if (responses.empty()) return 0;
  const auto middle = responses.begin() + std::ssize(responses) / 2;
  std::ranges::nth_element(responses, middle);
  return *middle / 0.6745F;
}

}  // namespace

cv::Mat3f with_grain(const cv::Mat3f& guess, const MaskedImage& seen, const cv::Mat1f& copied,
                     std::uint64_t seed) {
  cv::Mat3f soft;
  cv::GaussianBlur(guess, soft, {7, 7}, detail_radius);
  cv::Mat1f noise(guess.size());
  cv::RNG(seed).fill(noise, cv::RNG::NORMAL, 0, grain_of(seen));
  return map_pixels(
      [&](const cv::Vec3f& colour, const cv::Vec3f& blurred, const cv::Vec4f& pixel, float share,
          float grain) {
        const float lost = (1 - pixel[3]) * std::sqrt(std::max(0.0F, 1 - share * share));
        return colour + ((colour - blurred) * sharpening + cv::Vec3f::all(grain)) * lost;
      },
      guess, soft, seen, copied, noise);
}

}  // namespace revisage
