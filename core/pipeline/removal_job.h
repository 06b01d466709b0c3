#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>
#include <vector>

#include <opencv2/core.hpp>

#include "core/face/face_correction.h"
#include "core/mask/mask.h"
#include "core/media/video.h"
#include "core/neural/ablation.h"
#include "core/nn_interface/device.h"

namespace revisage {

enum class Quality { draft, standard, best };
enum class Method { automatic, neural, classical };

/// A frame that was retouched elsewhere, to be borrowed from.
struct CleanPlate {
  int frame = 0;
  std::filesystem::path picture;
};

/// One thing to remove, and how.
struct RemovalLayer {
  std::shared_ptr<const MaskSequence> masks;
  Method method = Method::automatic;
  bool exact = false;           ///< Neither unblend nor tighten: inpaint all that was painted.
  std::filesystem::path matte;  ///< A saved matte to unblend with, in place of an estimated one.
  std::vector<int> pinned_references;
  std::vector<int> excluded_references;
  std::vector<CleanPlate> plates;
};

/// An immutable snapshot of all that decides the result.
struct RemovalJob {
  std::shared_ptr<const Video> video;
  std::vector<RemovalLayer> layers;
  std::shared_ptr<const MaskSequence> protected_pixels;  ///< Neither changed nor borrowed from; may be null.
  std::vector<FaceCorrection> face_corrections;
  Quality quality = Quality::standard;
  Ablation without;  ///< For measurements only.

  bool is_masked(int frame) const {
    return std::ranges::any_of(
        layers, [&](const RemovalLayer& layer) { return layer.masks->fingerprint(frame) != 0; });
  }
};

/// What a job needs from the computer that it runs on.
struct Resources {
  std::filesystem::path data_folder;   ///< The program's share/revisage.
  std::filesystem::path model_folder;  ///< The user's; a model in it replaces the shipped one.
  std::filesystem::path cache_folder;
  Device device = Device::automatic;
};

}  // namespace revisage
