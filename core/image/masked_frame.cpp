#include "core/image/masked_frame.h"

#include <limits>
#include <span>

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
