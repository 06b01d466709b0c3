#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/base/frame_range.h"

namespace revisage {

/// Lines of writing that stood still for a while.
struct SteadyText {
  FrameRange frames;
  int complete_from = 0;  ///< Writing may build up word by word; from this frame nearly all of it shows.
  cv::Rect box;
  int line_height = 0;
  int edge_count = 0;
  bool switched = false;  ///< It came or went all at once, without a cut and without moving away.
};

/// Watches a video's frames, in order, for writing whose edges all end together. It keeps one frame.
class CaptionScanner {
 public:
  /// Writing that lasts fewer than `least_frames` is ignored.
  CaptionScanner(int first_frame, int least_frames)
      : next_frame_(first_frame), least_frames_(least_frames), cuts_{first_frame} {}

  /// Returns how many strong edge pixels the frame has.
  int add(const cv::Mat1b& grey);

  /// In the order in which they begin.
  std::vector<SteadyText> finish();

 private:
  void advance(const cv::Mat2s& edges, const cv::Mat1b& grey);
  void find_texts(cv::Mat1b ended, const cv::Mat1b& grey);
  SteadyText text_at(cv::Rect box, const cv::Mat1b& ended, const cv::Mat1b& grey) const;
  bool is_near_cut(int frame) const;
  void keep(const SteadyText& text);

  int next_frame_;
  int least_frames_;
  std::vector<int> cuts_;  ///< Frames that begin a shot; the clip's ends count too.
  cv::Mat1b previous_;
  cv::Mat2s anchors_;  ///< Each pixel's edge as it was when it appeared,
  cv::Mat1i starts_;   ///< and the frame in which it did.
  std::vector<SteadyText> found_;
};

}  // namespace revisage
