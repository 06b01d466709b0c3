#include "core/watermark/denoise.h"

#include "core/watermark/pixel_tools.h"

namespace revisage {

cv::Mat3f denoised(const cv::Mat3f& picture, const cv::Mat1f& noise) {
  std::vector<cv::Mat1f> planes;
  cv::split(picture, planes);
  const cv::Mat1f variance(noise.mul(noise));
  for (int channel = 0; channel < 3; ++channel) {
    // A Wiener filter on the fine detail. Colour has little real detail, and is smoothed more.
    const float boost = channel == 0 ? 5 : 15;
    const cv::Mat1f detail(planes[channel] - blurred(planes[channel], channel == 0 ? 1.4 : 3.5));
    const auto noisy_part = [&](float value, float energy, float noise_energy) {
      return value * boost * noise_energy / (boost * noise_energy + energy + 1e-12F);
    };
    planes[channel] -= map_pixels(noisy_part, detail, cv::Mat1f(blurred(detail.mul(detail), 1.5)), variance);
  }
  cv::Mat3f result;
  cv::merge(planes, result);
  return result;
}

}  // namespace revisage
