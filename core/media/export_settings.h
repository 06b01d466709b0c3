#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/base/frame_range.h"

namespace revisage {

enum class VideoCodec { as_source, h264, hevc, av1, vp9, prores };

/// What the user asks of an export. Left alone, it matches the source and copies what no mask touches.
struct ExportSettings {
  /// The extension picks the container. A picture's name with %04d in it makes a sequence.
  std::filesystem::path output;
  std::optional<FrameRange> trim;
  bool overwrite = false;

  VideoCodec codec = VideoCodec::as_source;
  bool lossless = false;
  bool smaller = false;  ///< Aim at half the source's size, and not at its quality.
  std::optional<int> crf;
  std::string preset;  ///< One of x264's names, from "ultrafast" to "veryslow", for any of the codecs.

  /// Write only the fill, on a transparent frame, to lay over the source in another editor.
  bool patch_only = false;

  bool allow_copying = true;  ///< Any choice above, bar the output and the trim, rules copying out too.
  int segment_frames = 250;   ///< The most work that an interruption can lose.
};

enum class ExportPreset { match_source, smaller_file, lossless, prores, patch_with_alpha };

class Video;

/// The preset's settings, with an output beside the source in a container that suits them.
ExportSettings preset_settings(ExportPreset preset, const Video& video);

}  // namespace revisage
