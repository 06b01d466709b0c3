#include "core/image/masked_image.h"

#include <opencv2/core/hal/intrin.hpp>
#include <opencv2/imgproc.hpp>

#include "core/image/pixels.h"

namespace revisage {
namespace {

using Lanes = cv::v_float32x4;

Lanes load(const cv::Vec4f& pixel) {
  return cv::v_load(pixel.val);
}

Lanes times(const Lanes& lanes, float factor) {
  return cv::v_mul(lanes, cv::v_setall_f32(factor));
}

/// A half-size pixel counts as known once half of its area is, which keeps the rim of a gap in place.
MaskedImage halved(const MaskedImage& image) {
  MaskedImage half((image.rows + 1) / 2, (image.cols + 1) / 2);
  for (int y = 0; y < half.rows; ++y) {
    const cv::Vec4f* top = image[2 * y];
    const cv::Vec4f* bottom = image[std::min(2 * y + 1, image.rows - 1)];
    for (int x = 0; x < half.cols; ++x) {
      const int right = std::min(2 * x + 1, image.cols - 1);
      const Lanes sum = cv::v_add(cv::v_add(load(top[2 * x]), load(top[right])),
                                  cv::v_add(load(bottom[2 * x]), load(bottom[right])));
      cv::v_store(half(y, x).val, times(sum, 1 / std::max(cv::v_extract_n<3>(sum), 2.0F)));
    }
  }
  return half;
}

/// Sets each pixel of `filled` that is not wholly known to the known part plus its share of `guess(x, y)`.
template <class Guess>
void fill_gaps(const MaskedImage& image, cv::Mat4f& filled, const Guess& guess) {
  for (int y = 0; y < image.rows; ++y) {
    const cv::Vec4f* row = image[y];
    cv::Vec4f* out = filled[y];
    for (int x = 0; x < image.cols; ++x) {
      if (row[x][3] < 0.999F)
        cv::v_store(out[x].val, cv::v_add(load(row[x]), times(guess(x, y), 1 - row[x][3])));
    }
  }
}

/// One cascade of multigrid for Laplace's equation.
cv::Mat4f membrane(const MaskedImage& image) {
  if (image.total() == 1) return cv::Mat4f(1, 1, with_weight(unweighted(image(0, 0)), 1));
  const cv::Mat4f coarse = membrane(halved(image));
  cv::Mat4f filled = image.clone();
  fill_gaps(image, filled, [&](int x, int y) {
    const int other_x = std::clamp(x / 2 + x % 2 * 2 - 1, 0, coarse.cols - 1);
    const int other_y = std::clamp(y / 2 + y % 2 * 2 - 1, 0, coarse.rows - 1);
    const auto along = [&](const cv::Vec4f* row) {
      return cv::v_add(times(load(row[x / 2]), 3), load(row[other_x]));
    };
    return times(cv::v_add(times(along(coarse[y / 2]), 3), along(coarse[other_y])), 1.0F / 16);
  });
  for (int sweep = 0; sweep < 3; ++sweep) {
    fill_gaps(image, filled, [&](int x, int y) {
      const Lanes vertical =
          cv::v_add(load(filled(std::max(y - 1, 0), x)), load(filled(std::min(y + 1, image.rows - 1), x)));
      const Lanes others = cv::v_add(vertical, load(filled(y, std::min(x + 1, image.cols - 1))));
      return times(cv::v_add(others, load(filled(y, std::max(x - 1, 0)))), 0.25F);
    });
  }
  return filled;
}

}  // namespace

MaskedImage masked(const cv::Mat3f& colour, const cv::Mat1b& hole) {
  return map_pixels([](const cv::Vec3f& pixel, uchar hidden) { return with_weight(pixel, hidden ? 0 : 1); },
                    colour, hole);
}

MaskedImage wholly_known(const cv::Mat& picture) {
  cv::Mat colour = picture;
  if (picture.depth() == CV_8U) picture.convertTo(colour, CV_32F, 1.0 / 255);
  MaskedImage image;
  cv::cvtColor(colour, image, cv::COLOR_RGB2RGBA);
  return image;
}

MaskedImage weighted(const cv::Mat3f& colour, const cv::Mat1f& known) {
  return map_pixels(with_weight, colour, known);
}

cv::Mat1f known_of(const MaskedImage& image) {
  return map_pixels([](const cv::Vec4f& pixel) { return pixel[3]; }, image);
}

cv::Mat3f colour_of(const MaskedImage& image) {
  return map_pixels([](const cv::Vec4f& pixel) { return unweighted(pixel); }, image);
}

cv::Mat3f over(const MaskedImage& front, const cv::Mat3f& back) {
  return map_pixels([](const cv::Vec4f& a, const cv::Vec3f& b) { return rgb(a) + b * (1 - a[3]); }, front,
                    back);
}

MaskedImage over(const MaskedImage& front, const MaskedImage& back) {
  return map_pixels([](const cv::Vec4f& a, const cv::Vec4f& b) { return a + b * (1 - a[3]); }, front, back);
}

MaskedImage faded(const MaskedImage& image, const cv::Mat1f& share) {
  return map_pixels([](const cv::Vec4f& pixel, float part) { return pixel * part; }, image, share);
}

MaskedImage relit(const MaskedImage& image, const cv::Mat3f& light) {
  return map_pixels([](const cv::Vec4f& pixel,
                       const cv::Vec3f& l) { return pixel + cv::Vec4f(l[0], l[1], l[2], 0) * pixel[3]; },
                    image, light);
}

MaskedImage difference(const MaskedImage& a, const MaskedImage& b) {
  return map_pixels(
      [](const cv::Vec4f& p, const cv::Vec4f& q) {
        cv::Vec4f result = p * q[3] - q * p[3];
        result[3] = p[3] * q[3];
        return result;
      },
      a, b);
}

cv::Mat3f smooth_fill(const MaskedImage& image) {
  return map_pixels([](const cv::Vec4f& pixel) { return rgb(pixel); }, membrane(image));
}

cv::Mat3f seamless_fill(const MaskedImage& image, const cv::Mat3f& guess) {
  const MaskedImage mismatch =
      map_pixels([](const cv::Vec4f& a,
                    const cv::Vec3f& b) { return a - with_weight(b, a[3]) + cv::Vec4f(0, 0, 0, a[3]); },
                 image, guess);
  return map_pixels([](const cv::Vec4f& offset, const cv::Vec3f& b) { return b + rgb(offset); },
                    membrane(mismatch), guess);
}

}  // namespace revisage
