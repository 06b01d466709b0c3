#include "core/image/masked_frame.h"

#include <limits>
#include <span>

#include <opencv2/core/hal/intrin.hpp>
#include <opencv2/imgproc.hpp>

#include "core/image/pixels.h"

namespace revisage {
namespace {

/// The part of the frame that `positions` can touch, on the grid of `shrink`.
cv::Rect reach_of(const cv::Mat2f& positions, int shrink, cv::Size frame) {
  cv::Point2f low(std::numeric_limits<float>::max(), std::numeric_limits<float>::max());
  cv::Point2f high = -low;
  for (int y = 0; y < positions.rows; ++y) {
    for (const cv::Vec2f& at : std::span(positions[y], positions.cols)) {
      low = {std::min(low.x, at[0]), std::min(low.y, at[1])};
      high = {std::max(high.x, at[0]), std::max(high.y, at[1])};
    }
  }
  const auto cell = [&](float position, int margin, int side) {
    return static_cast<int>(std::clamp(position / shrink + margin, 0.0F, static_cast<float>(side) / shrink)) *
           shrink;
  };
  return {cv::Point(cell(low.x, -2, frame.width), cell(low.y, -2, frame.height)),
          cv::Point(cell(high.x, 4, frame.width), cell(high.y, 4, frame.height))};
}

/// Catmull-Rom lookup. Beside a gap or the edge it is bilinear, so that nothing overshoots.
CV_ALWAYS_INLINE cv::Vec4f sample_sharply(const MaskedImage& image, cv::Point2f at) {
  if (!(at.x >= 1 && at.y >= 1 && at.x < image.cols - 2 && at.y < image.rows - 2)) return sample(image, at);
  using Lanes = cv::v_float32x4;
  const auto weights = [](float share) {
    const Lanes t = cv::v_setall_f32(share);
    const Lanes higher = cv::v_fma(Lanes(-0.5F, 1.5F, -1.5F, 0.5F), t, Lanes(1, -2.5F, 2, -0.5F));
    return cv::v_fma(cv::v_fma(higher, t, Lanes(-0.5F, 0, 0.5F, 0)), t, Lanes(0, 1, 0, 0));
  };
  const auto mixed = [](const Lanes& shares, const auto& value) {
    return cv::v_add(cv::v_fma(value(0), cv::v_broadcast_element<0>(shares),
                               cv::v_mul(value(1), cv::v_broadcast_element<1>(shares))),
                     cv::v_fma(value(2), cv::v_broadcast_element<2>(shares),
                               cv::v_mul(value(3), cv::v_broadcast_element<3>(shares))));
  };
  const int x = static_cast<int>(at.x);
  const int y = static_cast<int>(at.y);
  const Lanes across = weights(at.x - x);
  cv::Vec4f sum;
  cv::v_store(sum.val, mixed(weights(at.y - y), [&](int row) {
                const cv::Vec4f* pixels = image[y + row - 1] + x - 1;
                return mixed(across, [&](int column) { return cv::v_load(pixels[column].val); });
              }));
  return std::abs(sum[3] - 1) < 1e-3F ? sum : sample(image, at);
}

}  // namespace

MaskedImage StoredFrame::read(cv::Rect area, int shrink) const {
  return resized(image_(area), area.size() / shrink);
}

cv::Mat2f positions_of(const Affine& map, cv::Size size) {
  cv::Mat2f positions(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) positions(y, x) = map(cv::Point(x, y));
  }
  return positions;
}

MaskedImage view_at(const MaskedFrame& frame, const cv::Mat2f& positions, float step) {
  const int shrink = std::max(1, static_cast<int>(step + 0.3F));
  const cv::Rect area = reach_of(positions, shrink, frame.size());
  if (area.empty()) return MaskedImage::zeros(positions.size());
  const MaskedImage part = frame.read(area, shrink);
  const Affine part_from_frame = Affine::onto(area, part.size()).inverse();
  return map_pixels([&](const cv::Vec2f& at) { return sample(part, part_from_frame(at)); }, positions);
}

MaskedImage sharp_view_at(const MaskedFrame& frame, const cv::Mat2f& positions) {
  const cv::Rect area = reach_of(positions, 1, frame.size());
  if (area.empty()) return MaskedImage::zeros(positions.size());
  const MaskedImage part = frame.read(area, 1);
  const cv::Point2f origin = area.tl();
  return map_pixels([&](const cv::Vec2f& at) { return sample_sharply(part, cv::Point2f(at) - origin); },
                    positions);
}

MaskedImage view_of(const MaskedFrame& frame, const Affine& frame_from_view, cv::Size size) {
  return view_at(frame, positions_of(frame_from_view, size), frame_from_view.scale());
}

cv::Mat resized(const cv::Mat& image, cv::Size size) {
  cv::Mat result;
  cv::resize(image, result, size, 0, 0,
             size.area() < image.size().area() ? cv::INTER_AREA : cv::INTER_LINEAR);
  return result;
}

}  // namespace revisage
