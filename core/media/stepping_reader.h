#pragma once

#include <map>
#include <memory>

#include "core/media/video.h"

namespace revisage {

/// A reader that keeps the frames around the last one asked for, so that stepping backward does not decode
/// from a keyframe every time. One reader serves one thread.
class SteppingReader {
 public:
  explicit SteppingReader(std::shared_ptr<const Video> video);

  VideoFrame read(int frame, const Task& task);

  /// `frame` itself if it takes only a few frames of decoding, or else the nearest one that does.
  int nearest_at_hand(int frame) const;

 private:
  void decode(int frame, const Task& task);

  std::shared_ptr<const Video> video_;
  VideoReader reader_;
  int capacity_;
  int last_asked_ = 0;
  int last_decoded_ = -1;
  std::map<int, VideoFrame> frames_;
};

}  // namespace revisage
