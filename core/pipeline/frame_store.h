#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "core/media/video.h"
#include "core/pipeline/reference_reach.h"

namespace revisage {

/// The decoded frames that may serve as references around the frame being rendered. Safe to use from several
/// threads.
class FrameStore {
 public:
  /// All who work on a video share one store, so that an edit does not decode everything again.
  static std::shared_ptr<FrameStore> of(const std::shared_ptr<const Video>& video);

  explicit FrameStore(std::shared_ptr<const Video> video);

  /// Lets go of the frames that are out of the target's reach, and keeps its picture if that is given.
  void move_to(int target, const VideoFrame& picture = {});
  /// Keeps a frame that someone else has decoded, if it may serve as a reference.
  void offer(int frame, const VideoFrame& picture);
  /// Also keeps the references that decoding passes on the way.
  VideoFrame read(int frame, const Task& task);

 private:
  struct Cursor {
    VideoReader reader;
    int next = 0;
  };

  VideoFrame find(int frame);
  bool is_wanted(int frame) const;
  Cursor& cursor_for(int frame);

  std::shared_ptr<const Video> video_;
  ReferenceSpacing spacing_;
  std::mutex frames_mutex_;
  std::map<int, VideoFrame> frames_;
  int target_ = 0;
  std::timed_mutex decoding_;
  std::list<Cursor> cursors_;  ///< The last used first.
};

}  // namespace revisage
