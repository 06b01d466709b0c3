#include "core/mask/mask.h"

#include <opencv2/imgproc.hpp>

#include "core/base/hash.h"

namespace revisage {

Mask Mask::from_image(const cv::Mat1b& image, cv::Point origin) {
  const cv::Rect tight = image.empty() ? cv::Rect() : cv::boundingRect(image);
  if (tight.empty()) return {};
  return {.bounds = tight + origin, .pixels = image(tight) != 0};
}

Mask Mask::from_box(cv::Rect box) {
  if (box.empty()) return {};
  return {.bounds = box, .pixels = cv::Mat1b(box.size(), 255)};
}

std::uint64_t Mask::fingerprint() const {
  if (empty()) return 0;
  Hash hash;
  hash.add(bounds.x).add(bounds.y).add(bounds.width);
  for (int y = 0; y < pixels.rows; ++y) hash.add_bytes(std::as_bytes(std::span(pixels[y], pixels.cols)));
  return hash.value();
}

cv::Mat1b Mask::within(cv::Rect area) const {
  cv::Mat1b image = cv::Mat1b::zeros(area.size());
  if (const cv::Rect common = area & bounds; !common.empty()) {
    pixels(common - bounds.tl()).copyTo(image(common - area.tl()));
  }
  return image;
}

}  // namespace revisage
