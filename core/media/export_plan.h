#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/media/export_settings.h"
#include "core/media/video.h"

namespace revisage {

/// What happens to one stream of the source, in words for the user.
struct StreamFate {
  std::string stream;        ///< Such as "Audio 2 (aac, jpn)".
  std::string fate;          ///< Such as "copied".
  bool is_surprise = false;  ///< Something is converted or left out that the settings did not ask for.
};

/// Frames that are copied from the source as they are, or encoded in one run.
struct Segment {
  FrameRange frames;
  bool copied = false;

  bool operator==(const Segment&) const = default;
};

/// An export that has been found to be possible.
struct ExportPlan {
  struct Details;  ///< Known only inside this module.

  std::shared_ptr<const Video> video;
  ExportSettings settings;
  FrameRange frames;
  std::vector<Segment> segments;    ///< In order; together they are `frames`.
  std::vector<StreamFate> streams;  ///< The video comes first.
  std::shared_ptr<const Details> details;

  int copied_frames() const;
};

/// Tries the encoder and the container without writing anything, and throws whatever would stop the export.
/// Frames that are not `touched` may be copied.
ExportPlan plan_output(std::shared_ptr<const Video> video, const ExportSettings& settings,
                       const std::function<bool(int frame)>& touched, const Task& task = {});

}  // namespace revisage
