#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/mask/keyed_masks.h"
#include "core/pipeline/removal_job.h"

namespace revisage {

inline constexpr int max_layers = 100;
inline constexpr int max_keyframes = 200'000;  ///< In all layers together.
inline constexpr int max_edge_pixels = 200;    ///< For growing, shrinking and feathering.

struct Layer {
  enum class Role { remove, protect };

  int id = 0;  ///< Tells layers apart while they are edited; not saved.
  std::string name;
  Role role = Role::remove;
  bool visible = true;  ///< A hidden layer has no effect on the result.
  FrameRange span;
  MaskEdge edge;
  Keyframes keyframes;
  RemovalLayer fill;  ///< How to fill; its masks are left unset.
};

/// All that the user has decided. A plain value: copies share the bulky parts, which never change.
struct Project {
  std::filesystem::path video;  ///< Absolute, as every path here is.
  cv::Size frame_size;
  int frame_count = 0;
  std::optional<FrameRange> in_out;
  Quality quality = Quality::standard;
  std::vector<Layer> layers;
  std::vector<FaceCorrection> face_corrections;

  static Project for_video(const Video& video);

  FrameRange all_frames() const { return {0, frame_count - 1}; }
  const Layer* find_layer(int id) const;
  Layer* find_layer(int id);

  /// Appends an empty layer that spans the clip.
  Layer& add_layer(std::string name, Layer::Role role = Layer::Role::remove);

  SharedMasks masks_of(const Layer& layer) const;

  /// Throws Error if there are more layers or keyframes than a project file may hold.
  void check_limits() const;

  /// Throws Error unless the masks fit this video.
  void check_matches(const Video& candidate) const;
};

}  // namespace revisage
