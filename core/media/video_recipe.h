#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/media/containers.h"
#include "core/media/encoders.h"
#include "core/media/export_settings.h"
#include "core/media/video_source.h"

namespace revisage {

/// All that decides how frames are encoded.
struct VideoRecipe {
  const Encoder* encoder = nullptr;
  std::shared_ptr<const AVFrame> model;  ///< The format, size, tags and side data that it is given.
  Orientation baked_turn;                ///< Applied to the samples, where the container cannot say it.
  AVRational rate{25, 1};                ///< Nominal: the container gets each frame's true time.
  bool lossless = false;
  int quality = 0;  ///< On the encoder's dial.
  /// If not 0, `quality` is only a start: a trial finds the one that gives this share of the source's size.
  double share_of_source = 0;
  int effort = 0;
  int profile = AV_PROFILE_UNKNOWN;
  int keyframe_interval = 250;
  int reorder_limit = 2;     ///< How many frames later than it is decoded a frame may be shown.
  int parameter_set_id = 0;  ///< H.264 only.
  bool half_floats = false;  ///< OpenEXR only.
  bool global_header = true;
  std::vector<std::string> changes;  ///< What will differ from the source without having been asked for.
};

/// Throws if the settings contradict each other or the container.
VideoRecipe choose_recipe(const Video::Source& source, const ExportSettings& settings,
                          const Container& container);

}  // namespace revisage
