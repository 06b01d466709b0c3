#pragma once

#include <span>
#include <vector>

#include "core/face/face_kit.h"

namespace revisage {

/// A photo or a video frame, and the main face in it if there is one.
struct Portrait {
  MaskedImage picture;
  Landmarks points;
};

/// A short clip without holes.
struct CleanClip {
  std::vector<MaskedImage> frames;
  cv::Rect2f subject;  ///< In the first frame.
};

/// Adds one lamp from the side or above to photos of a face, since most are lit flatly from the front.
void relight(const FaceKit& kit, std::span<Portrait> photos, cv::RNG& random);

/// Makes a clip from photos of one person: the first one's head turns, moves and changes expression over a
/// background that moves on its own, and some frames take their face from one of the others.
CleanClip animate(const FaceKit& kit, std::span<const Portrait> photos, int count, cv::RNG& random);

/// The frames as another camera would have filmed them: scaled, tilted, shaken, softened and noisy.
CleanClip refilm(const CleanClip& clip, cv::RNG& random);

}  // namespace revisage
