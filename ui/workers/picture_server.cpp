#include "ui/workers/picture_server.h"

#include <cstdlib>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "ui/common/conversions.h"

namespace revisage {
namespace {

constexpr int small_step = 10;
constexpr int difference_gain = 4;
constexpr std::size_t most_outline_points = 50'000;  // More would only be a haze, and slow to draw.

std::vector<QPolygonF> loops_around(const Mask& mask) {
  std::vector<std::vector<cv::Point>> contours;
  if (!mask.empty())
    cv::findContours(mask.pixels, contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE, mask.bounds.tl());
  std::vector<QPolygonF> loops;
  std::size_t points = 0;
  for (const std::vector<cv::Point>& contour : contours) {
    points += contour.size();
    if (points > most_outline_points) return {};
    QPolygonF& loop = loops.emplace_back();
    for (const cv::Point& point : contour) loop.append({point.x + 0.5, point.y + 0.5});
  }
  return loops;
}

QImage amplified_difference(const QImage& a, const QImage& b) {
  const auto as_mat = [](const QImage& image) {
    return cv::Mat(image.height(), image.width(), CV_8UC4, const_cast<uchar*>(image.bits()),
                   image.bytesPerLine());
  };
  QImage difference(a.size(), a.format());
  cv::Mat pixels = as_mat(difference);
  cv::absdiff(as_mat(a), as_mat(b), pixels);
  pixels *= difference_gain;
  pixels |= cv::Scalar(0, 0, 0, 255);
  return difference;
}

void drop_fill(Picture& picture) {
  picture.fill = nullptr;
  picture.result = picture.difference = {};
}

}  // namespace

struct PictureServer::Order {
  std::shared_ptr<SteppingReader> frames;
  std::shared_ptr<const Snapshot> snapshot;
  int revision = 0;
  int frame = 0;
  int step = 0;  ///< The direction that the user is going in.
  bool playing = false;
  cv::Size size;
  bool with_difference = false;
  std::shared_ptr<const FrameResult> fill;
  Picture previous;

  /// Reuses what it can of the previous picture.
  Picture picture(const Task& task) const {
    const bool same = previous.frame == frame && previous.original.size() == QSize(size.width, size.height);
    Picture made = same ? previous : Picture{.frame = frame, .source = frames->read(frame, task)};
    if (!same) made.original = to_image(made.source.picture(size));
    if (made.fill != fill) drop_fill(made);
    made.fill = fill;
    if (fill && made.result.isNull())
      made.result = to_image(made.source.patched(fill->patches).picture(size));
    if (fill && with_difference) made.difference = amplified_difference(made.original, made.result);
    made.outlines.clear();
    for (const Layer& layer : snapshot->project().layers) {
      if (!layer.visible || playing) continue;
      made.outlines.push_back({layer.id, loops_around(snapshot->project().masks_of(layer)->at(frame))});
    }
    return made;
  }
};

PictureServer::PictureServer(const Document& document, const Playhead& playhead, PreviewWorker& preview)
    : document_(document), playhead_(playhead), preview_(preview) {
  connect(&document, &Document::opened, this, &PictureServer::on_opened);
  connect(&document, &Document::changed, this, [this] {
    picture_.outlines.clear();
    request();
  });
  connect(&playhead, &Playhead::moved, this, &PictureServer::request);
  connect(&playhead, &Playhead::speed_changed, this, &PictureServer::request);
  connect(&preview, &PreviewWorker::results_changed, this, &PictureServer::on_results_changed);
  connect(&worker_, &Worker::failed, this, &PictureServer::failed);
}

void PictureServer::set_view(cv::Size size, bool with_difference) {
  if (size == size_ && with_difference == with_difference_) return;
  size_ = size;
  with_difference_ = with_difference;
  request();
}

void PictureServer::on_opened() {
  worker_.cancel();
  frames_ = document_.is_open() ? std::make_shared<SteppingReader>(document_.video()) : nullptr;
  picture_ = {};
  size_ = {};
  Q_EMIT picture_changed();
}

void PictureServer::on_results_changed() {
  if (picture_.fill && picture_.fill != preview_.cache().find(picture_.frame)) {
    // A provisional fill may stay up for the moment that it takes to convert the real one.
    if (!picture_.fill->provisional || !preview_.cache().is_ready(picture_.frame)) drop_fill(picture_);
    Q_EMIT picture_changed();
  }
  if (requested_fill_ != preview_.cache().find(playhead_.frame())) request();
}

void PictureServer::request() {
  if (!document_.is_open() || size_.empty()) return;
  const int frame = playhead_.frame();
  const int step = frame - std::exchange(requested_frame_, frame);
  requested_fill_ = preview_.cache().find(frame);
  // Near work is left to finish, or a held arrow key would never get to show anything.
  if (std::abs(step) > small_step && !playhead_.is_playing()) worker_.cancel();
  worker_.start_next([this, order = Order{frames_, preview_.snapshot(), document_.revision(), frame, step,
                                          playhead_.is_playing(), size_, with_difference_, requested_fill_,
                                          picture_}](const Job& job) { serve(job, order); });
}

void PictureServer::serve(const Job& job, const Order& order) {
  if (const int near = order.frames->nearest_at_hand(order.frame);
      near != order.frame && near != order.previous.frame && std::abs(order.step) > small_step) {
    Picture stand_in{.frame = near, .source = order.frames->read(near, {})};
    stand_in.original = to_image(stand_in.source.picture(order.size));
    job.deliver_even_if_cancelled([this, stand_in, frames = order.frames, revision = order.revision] {
      if (frames == frames_) accept(stand_in, revision);
    });
  }
  job.deliver(
      [this, picture = order.picture(job.task), revision = order.revision] { accept(picture, revision); });
  if (order.step >= 0 && order.frame + 1 < order.snapshot->project().frame_count) {
    order.frames->read(order.frame + 1, job.task);
  }
}

void PictureServer::accept(Picture picture, int revision) {
  if (picture.fill != preview_.cache().find(picture.frame)) drop_fill(picture);
  if (revision != document_.revision()) picture.outlines.clear();
  picture_ = std::move(picture);
  preview_.focus_on(picture_.frame, picture_.source);
  Q_EMIT picture_changed();
}

}  // namespace revisage
