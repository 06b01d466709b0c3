#include "core/watermark/drawn_overlay.h"

#include <array>

#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/watermark/pixel_tools.h"

namespace revisage {
namespace {

constexpr int oversampling = 4;
constexpr int margin = 14;

/// The coverage of the text, `extra` pixels bolder on each side, in an image with a margin.
cv::Mat1f lettering(const OverlayDesign& design, float width, float extra) {
  constexpr std::array<int, 4> faces{cv::FONT_HERSHEY_SIMPLEX, cv::FONT_HERSHEY_TRIPLEX,
                                     cv::FONT_HERSHEY_SCRIPT_SIMPLEX,
                                     static_cast<int>(cv::FONT_HERSHEY_COMPLEX) | cv::FONT_ITALIC};
  const int face = faces.at(static_cast<std::size_t>(design.font));
  const cv::Size unit = cv::getTextSize(design.text, face, 1, 1, nullptr);
  const float scale = width / static_cast<float>(std::max(unit.width, 1));
  const float height = scale * static_cast<float>(unit.height);
  const cv::Size size(cvCeil(width) + 2 * margin, cvCeil(1.35F * height) + 2 * margin);
  cv::Mat1b large = cv::Mat1b::zeros(size * oversampling);
  cv::putText(large, design.text, cv::Point(margin, margin + cvRound(height)) * oversampling, face,
              scale * oversampling, 255,
              std::max(cvRound((design.weight * height + 2 * extra) * oversampling), 1), cv::LINE_AA);
  cv::Mat1f coverage;
  cv::resize(as_weights(large), coverage, size, 0, 0, cv::INTER_AREA);
  return coverage;
}

}  // namespace

DrawnOverlay::DrawnOverlay(const OverlayDesign& design, cv::Size frame, int frame_count)
    : design_(design), frame_(frame), frame_count_(frame_count) {
  const float width = design.width * static_cast<float>(frame.width);
  letters_ = lettering(design, width, 0);
  if (letters_.cols > frame.width || letters_.rows > frame.height)
    throw Error("The frame is too small for the overlay");
  backing_ = cv::Mat1f::zeros(letters_.size());
  const cv::Rect whole({}, letters_.size());
  using enum OverlayDesign::Finish;
  if (design.finish == soft) letters_ = blurred(letters_, 1.4);
  if (design.finish == outline) backing_ = (lettering(design, width, 2) - letters_) * design.opacity;
  if (design.finish == plate) backing_(expanded(whole, -margin / 2)) = 0.4F;
  if (design.finish == shadow) {
    cv::warpAffine(blurred(letters_, 1.2) * 0.4, backing_, cv::Matx23d(1, 0, 3, 0, 1, 3), whole.size());
  }
  coverage_ = cv::max(letters_, backing_ / std::max(cv::norm(backing_, cv::NORM_INF), 1e-6));
}

cv::Rect DrawnOverlay::box(int frame) const {
  const cv::Size size = letters_.size();
  cv::Point corner = cv::Point2f(design_.centre.x * frame_.width, design_.centre.y * frame_.height) -
                     cv::Point2f(size.width, size.height) / 2;
  if (design_.motion == OverlayDesign::Motion::drift)
    corner += cv::Point(frame - frame_count_ / 2, frame / 2 - frame_count_ / 4);
  if (design_.motion == OverlayDesign::Motion::hop) {
    const int hop = 4 * frame / frame_count_;
    corner += cv::Point((hop % 2 * 2 - 1) * frame_.width / 7, (2 * hop - 3) * frame_.height / 14);
  }
  return {{std::clamp(corner.x, 0, frame_.width - size.width),
           std::clamp(corner.y, 0, frame_.height - size.height)},
          size};
}

void DrawnOverlay::draw(int frame, cv::Mat3f& picture) const {
  const float strength =
      design_.fades_in ? ramp(static_cast<float>(frame) / static_cast<float>(frame_count_), 0.25F, 0.5F) : 1;
  for_each_pixel(picture.size(), [&](cv::Point pixel) {
    const float opacity = design_.opacity * letters_(pixel);
    const cv::Vec3f full = picture(pixel) * (1 - backing_(pixel)) * (1 - opacity) + design_.colour * opacity;
    picture(pixel) += (full - picture(pixel)) * strength;
  });
}

}  // namespace revisage
