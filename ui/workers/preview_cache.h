#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/base/frame_range.h"
#include "core/image/patch.h"

namespace revisage {

struct FrameResult {
  std::vector<Patch> patches;
  bool provisional = false;
};

/// What stays known of a frame when its pixels have left the cache.
struct FrameFacts {
  bool masked = false;
  bool rendered = false;
  bool mostly_generated = false;
  bool doubtful_track = false;
  std::uint8_t faces = 0;
  std::size_t bytes = 0;

  bool flagged() const { return mostly_generated || doubtful_track; }
};

/// Rendered frames, up to a limit of memory, and the order in which the rest are wanted. For the GUI thread.
class PreviewCache {
 public:
  void reset(int frame_count);
  void set_limit(std::size_t bytes, int playhead);
  std::size_t bytes() const { return bytes_; }

  void set_masked(int frame, bool masked);
  /// Forgets what was rendered there.
  void invalidate(FrameRange frames);
  /// There is at most one provisional result, and any edit of its own frame's masks must drop it.
  void drop_provisional(FrameRange frames);

  /// Makes room by dropping the frames that are wanted last.
  void store(int frame, std::shared_ptr<const FrameResult> result, FrameFacts facts, int playhead);

  std::shared_ptr<const FrameResult> find(int frame) const;
  bool is_ready(int frame) const { return results_.contains(frame); }
  const FrameFacts& facts(int frame) const { return facts_.at(frame); }
  int masked_count() const { return masked_count_; }
  int rendered_count() const { return rendered_count_; }

  /// The playhead's frame, then outward. Frames that would not fit are rendered once, for their facts.
  std::optional<int> next_to_render(int playhead) const;
  std::optional<int> next_flagged(int frame, int step) const;

 private:
  void forget(int frame);
  void trim(int playhead);

  std::vector<FrameFacts> facts_;
  std::map<int, std::shared_ptr<const FrameResult>> results_;
  int provisional_frame_ = -1;
  std::shared_ptr<const FrameResult> provisional_;
  std::size_t limit_ = 0;
  std::size_t bytes_ = 0;
  int masked_count_ = 0;
  int rendered_count_ = 0;
};

}  // namespace revisage
