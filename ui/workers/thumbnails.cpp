#include "ui/workers/thumbnails.h"

#include <algorithm>
#include <utility>

#include "ui/common/conversions.h"

namespace revisage {
namespace {

constexpr std::size_t most_kept = 600;

}  // namespace

Thumbnails::Thumbnails(const Document& document) : document_(document) {
  connect(&document, &Document::opened, this, [this] {
    worker_.cancel();
    reader_ = document_.is_open() ? std::make_shared<VideoReader>(document_.video()) : nullptr;
    wished_.clear();
    images_.clear();
  });
}

void Thumbnails::wish_for(std::vector<int> frames, cv::Size size) {
  if (std::exchange(wished_, frames) == frames) return;
  if (images_.size() > most_kept) {
    std::erase_if(images_, [&](const auto& entry) { return std::ranges::count(frames, entry.first) == 0; });
  }
  std::erase_if(frames, [this](int frame) { return images_.contains(frame); });
  worker_.start([this, reader = reader_, frames, size](const Job& job) {
    for (const int frame : frames) {
      job.deliver([this, frame, image = to_image(reader->read(frame, job.task).picture(size))] {
        images_[frame] = image;
        Q_EMIT arrived();
      });
    }
  });
}

QImage Thumbnails::near(int frame) const {
  if (images_.empty()) return {};
  auto found = images_.lower_bound(frame);
  if (found == images_.end() ||
      (found != images_.begin() && frame - std::prev(found)->first < found->first - frame)) {
    --found;
  }
  return found->second;
}

}  // namespace revisage
