#pragma once

#include <string>
#include <vector>

#include "core/face/shape_fit.h"
#include "core/image/patch.h"

namespace revisage {

struct NamedPicture {
  std::string name;  ///< Fit for a file name, such as "uv-input".
  cv::Mat3b picture;
};

/// Stage I's frame-wise attention, as in figure 7 of the UV paper. All maps cover the UV map.
struct AttentionInspection {
  struct Reference {
    int frame = 0;
    cv::Vec3b colour;    ///< RGB; stands for this frame in `overview`.
    cv::Mat1f weights;   ///< At a quarter of the network's UV size. They sum to 1 over the references where a
                         ///< point is masked, and are 0 elsewhere.
    cv::Mat3b response;  ///< The weights over this frame's own UV map.
  };
  std::vector<Reference> references;  ///< Empty if there was nothing to attend to.
  cv::Mat3b overview;  ///< Each masked point in the colour of the frame that it drew most from.
};

struct FaceInspection {
  FaceFit fit;    ///< Its points are in the frame's pixels.
  cv::Rect box;   ///< For FaceCorrection::face.
  cv::Rect area;  ///< What the `model` pictures show of the frame.
  /// "photo", "wireframe", "landmarks" (green in sight, red hidden), "shaded" and "textured"; of one size.
  std::vector<NamedPicture> model;
  /// "uv-input", "uv-flipped", "uv-texture", "uv-valid", "uv-mask" and, if a hole reaches the face,
  /// "uv-completed" and "back-projection"; 256 pixels square.
  std::vector<NamedPicture> uv;
  AttentionInspection attention;
};

/// How one frame was filled.
struct Inspection {
  std::vector<Patch> patches;  ///< What render() gives.
  std::vector<FaceInspection> faces;
  std::vector<int> references;       ///< The frames that were borrowed from, the best first.
  cv::Rect area;                     ///< What `sources` shows of the frame; empty if nothing changes.
  cv::Mat1b pixel_sources;           ///< A PixelSource for each pixel of the area.
  cv::Mat3b sources;                 ///< The result, tinted by source_colour().
  std::vector<NamedPicture> others;  ///< From a method that has pictures of its own.
};

/// RGB.
cv::Vec3b source_colour(PixelSource source);

/// Every picture of an inspection, each under a name of its own.
std::vector<NamedPicture> pictures_of(const Inspection& inspection);

/// A face as the timeline shows it.
struct FaceSummary {
  int frame = 0;
  cv::Rect box;
  bool doubtful = false;  ///< Mostly hidden, turned far away, or poorly fitted.
};

FaceSummary summary_of(int frame, const FaceFit& fit);

}  // namespace revisage
