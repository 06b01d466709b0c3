#pragma once

#include <QImage>
#include <QPolygonF>

#include "core/media/stepping_reader.h"
#include "ui/workers/preview_worker.h"

namespace revisage {

/// The edge of a layer's mask once it is grown and feathered.
struct Outline {
  int layer_id = 0;
  std::vector<QPolygonF> loops;
};

/// One frame, ready to be painted.
struct Picture {
  int frame = -1;
  VideoFrame source;
  QImage original;
  std::shared_ptr<const FrameResult> fill;
  QImage result;  ///< Null unless there is a fill.
  QImage difference;
  std::vector<Outline> outlines;
};

/// Decodes and converts the frame at the playhead in the background. While a seek is under way, its picture
/// is of a frame nearby; it never holds a fill that an edit has overtaken.
class PictureServer : public QObject {
  Q_OBJECT

 public:
  PictureServer(const Document& document, const Playhead& playhead, PreviewWorker& preview);

  const Picture& picture() const { return picture_; }

  /// Pictures are made at the size that they are shown at, so painting them is a copy.
  void set_view(cv::Size size, bool with_difference);

 Q_SIGNALS:
  void picture_changed();
  void failed(const QString& message);

 private:
  struct Order;
  void on_opened();
  void on_results_changed();
  void request();
  void serve(const Job& job, const Order& order);
  void accept(Picture picture, int revision);

  const Document& document_;
  const Playhead& playhead_;
  PreviewWorker& preview_;
  std::shared_ptr<SteppingReader> frames_;
  cv::Size size_;
  bool with_difference_ = false;
  int requested_frame_ = -1;
  std::shared_ptr<const FrameResult> requested_fill_;
  Picture picture_;
  Worker worker_;
};

}  // namespace revisage
