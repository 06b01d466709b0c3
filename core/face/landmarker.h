#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "core/face/landmarks.h"
#include "core/image/masked_frame.h"

namespace revisage {

struct LandmarkFiles {
  std::filesystem::path detector;
  std::filesystem::path mesh;
};

struct Sighting {
  Landmarks points;
  float presence = 0;  ///< The probability that there is a face at all.
};

/// MediaPipe's two networks. One object serves one thread.
class Landmarker {
 public:
  static constexpr int crop_side = 192;

  explicit Landmarker(const LandmarkFiles& files);
  ~Landmarker();

  /// The faces that reach into `near`, the surest first. `scales` is how many sizes of face to look for, from
  /// one that fills the frame downward; each is 2.5 times smaller than the last.
  std::vector<Sighting> find_faces(const MaskedFrame& frame, cv::Rect near, int scales = 3);

  /// The face that roughly fills a crop, with the crop's holes closed smoothly.
  Sighting settle(const MaskedFrame& frame, const Affine& frame_from_crop);

  /// One pass over a crop of `crop_side` pixels that has no holes.
  Sighting locate(const cv::Mat3f& crop, const Affine& frame_from_crop);

 private:
  struct Networks;
  std::unique_ptr<Networks> networks_;
};

/// The largest face of a photo.
std::optional<Landmarks> main_face(Landmarker& landmarker, const MaskedFrame& photo);

}  // namespace revisage
