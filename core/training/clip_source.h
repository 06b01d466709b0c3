#pragma once

#include <map>
#include <optional>

#include "core/training/animation.h"
#include "core/training/training_set.h"

namespace revisage {

struct DrawnClip {
  CleanClip clip;
  bool has_face = false;
  bool held_out = false;
  int skin_tone = 0;  ///< 1 (dark) to 3 (light) by the cheeks' lightness in the source; 0 without a face.
};

/// Draws short clips from the training files: stills, animated photos and stretches of video, with and
/// without a face. Light faces, which most collections favour, are drawn less often than they occur.
class ClipSource {
 public:
  ClipSource(const FaceKit& kit, Landmarker& landmarker, const std::vector<TrainingFile>& files);

  /// A clip of one frame if `still`.
  DrawnClip draw(bool still, cv::RNG& random, const Task& task);

 private:
  Portrait portrait_of(const TrainingFile& photo, const Task& task);
  std::optional<DrawnClip> from_photo(int frames, cv::RNG& random, const Task& task);
  DrawnClip from_video(int frames, cv::RNG& random, const Task& task);

  const FaceKit& kit_;
  Landmarker& landmarker_;
  std::vector<TrainingFile> photos_;
  std::vector<TrainingFile> videos_;
  std::map<std::filesystem::path, Landmarks> faces_;
};

}  // namespace revisage
