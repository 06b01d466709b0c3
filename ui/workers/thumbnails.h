#pragma once

#include <QImage>
#include <map>
#include <vector>

#include "ui/document/document.h"
#include "ui/workers/worker.h"

namespace revisage {

/// Small pictures of the video, made in the background as they are asked for.
class Thumbnails : public QObject {
  Q_OBJECT

 public:
  explicit Thumbnails(const Document& document);

  /// Replaces any earlier wish.
  void wish_for(std::vector<int> frames, cv::Size size);
  /// The nearest that exists, which is null at first.
  QImage near(int frame) const;

 Q_SIGNALS:
  void arrived();

 private:
  const Document& document_;
  std::shared_ptr<VideoReader> reader_;
  std::vector<int> wished_;
  std::map<int, QImage> images_;
  Worker worker_;
};

}  // namespace revisage
