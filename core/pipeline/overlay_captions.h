#pragma once

#include <memory>
#include <vector>

#include "core/base/frame_range.h"
#include "core/media/video.h"
#include "core/watermark/caption_scanner.h"
#include "core/watermark/overlay.h"

namespace revisage {

/// What a scan of some frames found. Positions are in the frame.
struct TextScan {
  std::vector<SteadyText> texts;
  std::vector<int> edge_counts;  ///< The strong edges of each frame scanned.
};

TextScan scan_for_text(const Video& video, VideoReader& reader, FrameRange frames, cv::Rect area,
                       int least_frames, const Task& task);

struct Caption {
  FrameRange frames;  ///< With its fades.
  cv::Rect area;      ///< Of the overlay's images; it may reach beyond the frame.
  Overlay overlay;
  bool has_ink = false;  ///< Otherwise its hole is a rough cover, and it may be scenery.
};

/// Works out the pixels and the exact span of a text that a scan found. It stays within `limits`.
Caption learn_caption(const Video& video, VideoReader& reader, const SteadyText& text, FrameRange limits,
                      const Task& task);

/// The frames of a scan that have many more strong edges than its texts account for, as when a caption
/// slides or zooms in. `first` is the first frame scanned.
std::vector<int> unexplained_frames(const TextScan& scan, int first);

/// Whether some frames of the stack have strong edges in `where` that the others lack.
bool may_hold_captions(const FrameStack& stack, const cv::Mat1b& where);

}  // namespace revisage
