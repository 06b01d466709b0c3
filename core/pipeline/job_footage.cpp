#include "core/pipeline/job_footage.h"

#include <utility>

#include "core/mask/mask_operations.h"

namespace revisage {

PreparedFrame::PreparedFrame(const VideoFrame& source, OverlayRemoval removal, const Mask& protected_pixels)
    : picture_(source.patched(removal.unblended)), removal_(std::move(removal)), unknown_(protected_pixels) {
  for (Mask& hole : removal_.holes) {
    unknown_ = united(unknown_, hole);
    hole = subtracted(hole, protected_pixels);
  }
}

MaskedImage PreparedFrame::read(cv::Rect area, int shrink) const {
  const cv::Size size = area.size() / shrink;
  MaskedImage image = wholly_known(shrink == 1 ? picture_.colour(area) : picture_.colour(area, size));
  // A reduced pixel that touches a hole holds some of the overlay, so it is worked out from the known ones.
  const cv::Rect touched = expanded(unknown_.bounds, shrink > 1 ? 2 : 0) & area;
  if (unknown_.empty() || touched.empty()) return image;
  const cv::Point first = touched.tl() - area.tl();
  const cv::Point end = touched.br() - area.tl() + cv::Point(shrink - 1, shrink - 1);
  const cv::Rect cells(cv::Point(first.x / shrink, first.y / shrink),
                       cv::Point(end.x / shrink, end.y / shrink));
  const cv::Rect part(area.tl() + cells.tl() * shrink, cells.size() * shrink);
  if (shrink == 1) {
    image(cells).setTo(0, unknown_.within(part));
  } else {
    resized(masked(picture_.colour(part), unknown_.within(part)), cells.size()).copyTo(image(cells));
  }
  return image;
}

JobFootage::JobFootage(const RemovalJob& job, const OverlayStage& overlays, Decode decode,
                       std::size_t capacity)
    : job_(job), overlays_(overlays), decode_(std::move(decode)), frames_(capacity) {}

PreparedFrame JobFootage::prepare(int number, const VideoFrame& source, const Task& task) const {
  return {source, overlays_.apply(number, source, task.silent()), protected_pixels_of(job_, number)};
}

std::shared_ptr<const PreparedFrame> JobFootage::prepared(int number, const Task& task) const {
  return frames_.get(number, task, [&] { return prepare(number, decode_(number, task.silent()), task); });
}

std::shared_ptr<const PreparedFrame> JobFootage::prepared(int number, const VideoFrame& source,
                                                          const Task& task) const {
  return frames_.get(number, task, [&] { return prepare(number, source, task); });
}

Mask protected_pixels_of(const RemovalJob& job, int frame) {
  return job.protected_pixels ? job.protected_pixels->at(frame) : Mask();
}

}  // namespace revisage
