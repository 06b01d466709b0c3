#include "core/borrow/invented_frame.h"

#include <opencv2/imgproc.hpp>

#include "core/exemplar/exemplar_fill.h"

namespace revisage {
namespace {

constexpr int least_margin = 48;

cv::Mat1b faces_in(const FrameNotes& notes, cv::Rect area) {
  cv::Mat1b faces(area.size(), 0);
  for (const FaceNotes& face : notes.faces) {
    std::vector<cv::Point> outline;
    outline.reserve(landmark::oval.size());
    for (const int index : landmark::oval)
      outline.push_back(cv::Point(flat(face.fit.points[index])) - area.tl());
    cv::fillPoly(faces, outline, 255);
  }
  return faces;
}

}  // namespace

InventedFrame::InventedFrame(const MaskedFrame& frame, const FrameNotes& notes, cv::Rect around,
                             const Task& task)
    : size_(frame.size()),
      area_(expanded(around, std::max(least_margin, std::min(around.width, around.height))) &
            frame.bounds()) {
  if (area_.empty()) return;
  const MaskedImage seen = frame.read(area_, 1);
  const cv::Mat1b hole = known_of(seen) < 0.5F;
  picture_ = wholly_known(
      fill_from_surroundings(colour_of(seen), hole, {.unusable = faces_in(notes, area_) & ~hole}, task));
}

MaskedImage InventedFrame::read(cv::Rect area, int shrink) const {
  MaskedImage image = MaskedImage::zeros(area.size());
  if (const cv::Rect common = area & area_; !common.empty())
    picture_(common - area_.tl()).copyTo(image(common - area.tl()));
  return resized(image, area.size() / shrink);
}

}  // namespace revisage
