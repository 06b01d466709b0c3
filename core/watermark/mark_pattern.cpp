#include "core/watermark/mark_pattern.h"

#include <opencv2/imgproc.hpp>

#include "core/watermark/pixel_tools.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

/// The gradient's angle, doubled so that light on dark equals dark on light, as a vector whose length
/// nears 1 for slopes well above `faint`.
cv::Mat2f directions_of(const cv::Mat1f& grey, float faint) {
  cv::Mat1f across;
  cv::Mat1f down;
  cv::Sobel(grey, across, CV_32F, 1, 0, 3, 1.0 / 8, 0, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  cv::Sobel(grey, down, CV_32F, 0, 1, 3, 1.0 / 8, 0, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  const auto doubled = [&](float x, float y) -> cv::Vec2f {
    return cv::Vec2f(x * x - y * y, 2 * x * y) / (x * x + y * y + faint * faint);
  };
  return map_pixels(doubled, across, down);
}

cv::Mat1f reduced(const cv::Mat1f& image, int factor) {
  const cv::Size size(image.cols / factor, image.rows / factor);
  cv::Mat1f small;
  cv::resize(image(cv::Rect({}, size * factor)), small, size, 0, 0, cv::INTER_AREA);
  return blurred(small, 0.7);
}

MarkSighting peak_of(const cv::Mat1f& scores) {
  double score = 0;
  cv::Point place;
  cv::minMaxLoc(scores, nullptr, &score, nullptr, &place);
  return {place, static_cast<float>(score)};
}

}  // namespace

MarkPattern::MarkPattern(const cv::Mat1f& grey, const cv::Mat1b& where)
    : fine_(level_of(grey, as_weights(where))),
      reduction_(std::clamp(std::min(grey.rows, grey.cols) / 22, 1, 6)) {
  coarse_ = level_of(reduced(grey, reduction_), reduced(as_weights(where), reduction_));
}

MarkPattern::Level MarkPattern::level_of(const cv::Mat1f& grey, const cv::Mat1f& where) {
  Level level;
  level.weighted =
      map_pixels([](const cv::Vec2f& direction, float weight) -> cv::Vec2f { return direction * weight; },
                 directions_of(grey, 0.025F), where);
  for (const cv::Vec2f& direction : level.weighted)
    level.total_weight += static_cast<float>(cv::norm(direction));
  return level;
}

cv::Mat1f MarkPattern::scores(const Level& level, const cv::Mat1f& grey) {
  cv::Mat1f sums;
  cv::matchTemplate(directions_of(grey, 0.008F), level.weighted, sums, cv::TM_CCORR);
  return sums / std::max(level.total_weight, 1.F);
}

MarkSighting MarkPattern::best_in(const cv::Mat1f& grey) const {
  if (reduction_ == 1 || grey.total() < 3 * fine_.weighted.total()) return peak_of(scores(fine_, grey));
  cv::Mat1f rough = scores(coarse_, reduced(grey, reduction_));
  MarkSighting best;
  for (int candidate = 0; candidate < 3; ++candidate) {
    const cv::Point place = peak_of(rough).origin;
    cv::circle(rough, place, 3, -1, cv::FILLED);
    const cv::Point slack(2 * reduction_, 2 * reduction_);
    const cv::Rect area =
        cv::Rect(place * reduction_ - slack, size() + cv::Size(2 * slack)) & cv::Rect({}, grey.size());
    const MarkSighting sighting = peak_of(scores(fine_, grey(area)));
    if (sighting.score > best.score) best = {sighting.origin + area.tl(), sighting.score};
  }
  return best;
}

}  // namespace revisage
