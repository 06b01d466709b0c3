#include "core/mask/mask.h"

namespace revisage {

cv::Mat1b Mask::within(cv::Rect area) const {
  cv::Mat1b image = cv::Mat1b::zeros(area.size());
  if (const cv::Rect common = area & bounds; !common.empty()) {
    pixels(common - bounds.tl()).copyTo(image(common - area.tl()));
  }
  return image;
}

}  // namespace revisage
