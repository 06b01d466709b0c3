#include "core/media/tone_map.h"

#include <algorithm>
#include <array>
#include <cmath>

extern "C" {
#include <libavutil/csp.h>
}

namespace revisage {
namespace {

constexpr int table_size = 4096;
using Table = std::array<float, table_size>;

float look_up(const Table& table, float value) {
  return table[cvRound(std::min(1.0F, std::max(0.0F, value)) * (table_size - 1))];
}

Table tabulate(const auto& curve) {
  Table table;
  for (int i = 0; i < table_size; ++i) table[i] = static_cast<float>(curve(i / (table_size - 1.0)));
  return table;
}

/// Light from signal, where 1 is the white of a page: 203 cd/m2 in HDR, as in ITU-R BT.2408.
Table light_table(AVColorTransferCharacteristic curve) {
  return tabulate([&](double signal) {
    if (curve == AVCOL_TRC_LINEAR) return signal;
    double grey[3] = {signal, signal, signal};
    av_csp_itu_eotf(curve)(1000, 0, grey);
    return grey[0] / 203;
  });
}

/// Leaves light below the knee alone, and bends the rest so that it never quite reaches 1.
float rolled_off(float light) {
  constexpr float knee = 0.6F;
  const float excess = light - knee;
  return excess <= 0 ? light : knee + (1 - knee) * excess / (excess + 1 - knee);
}

}  // namespace

bool needs_tone_map(const AVFrame& picture) {
  return picture.color_trc == AVCOL_TRC_SMPTE2084 || picture.color_trc == AVCOL_TRC_ARIB_STD_B67 ||
         picture.color_trc == AVCOL_TRC_LINEAR;
}

cv::Mat3b tone_mapped(const cv::Mat3f& signal, const AVFrame& picture) {
  static const Table pq = light_table(AVCOL_TRC_SMPTE2084);
  static const Table hlg = light_table(AVCOL_TRC_ARIB_STD_B67);
  static const Table linear = light_table(AVCOL_TRC_LINEAR);
  // Indexed by the square root of light, which keeps the shadows smooth.
  static const Table screen = tabulate([](double root) { return std::round(255 * std::pow(root, 2 / 2.2)); });
  const bool is_linear = picture.color_trc == AVCOL_TRC_LINEAR;
  const Table& light = is_linear ? linear : picture.color_trc == AVCOL_TRC_SMPTE2084 ? pq : hlg;
  const cv::Matx33f narrow_from_wide(1.6605F, -0.5876F, -0.0728F, -0.1246F, 1.1329F, -0.0083F, -0.0182F,
                                     -0.1006F, 1.1187F);
  const cv::Matx33f gamut =
      picture.color_primaries == AVCOL_PRI_BT2020 ? narrow_from_wide : cv::Matx33f::eye();

  cv::Mat3b shown(signal.size());
  for (int y = 0; y < shown.rows; ++y) {
    for (int x = 0; x < shown.cols; ++x) {
      const cv::Vec3f& in = signal(y, x);
      const cv::Vec3f rgb =
          gamut * cv::Vec3f(look_up(light, in[0]), look_up(light, in[1]), look_up(light, in[2]));
      // One gain for all three channels keeps the hue of highlights.
      const float brightest = std::max({rgb[0], rgb[1], rgb[2], 1e-6F});
      const float gain = is_linear ? 1 : rolled_off(brightest) / brightest;
      for (int c = 0; c < 3; ++c) {
        shown(y, x)[c] = static_cast<uchar>(look_up(screen, std::sqrt(std::max(0.0F, rgb[c] * gain))));
      }
    }
  }
  return shown;
}

}  // namespace revisage
