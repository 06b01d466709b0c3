#pragma once

#include <string>

#include <opencv2/core.hpp>

namespace revisage {

/// An overlay to draw on clean frames, so that its removal can be measured against the truth.
struct OverlayDesign {
  enum class Font { plain, serif, script, italic };
  enum class Finish { none, soft, shadow, outline, plate };
  enum class Motion { still, hop, drift };

  std::string text = "Preview 24";
  Font font = Font::plain;
  float weight = 0.16F;       ///< The strokes' width over the letters' height.
  cv::Vec3f colour{1, 1, 1};  ///< RGB.
  float opacity = 0.45F;
  Finish finish = Finish::none;
  Motion motion = Motion::still;
  bool fades_in = false;           ///< Absent for a quarter of the frames, then fading in over another.
  cv::Point2f centre{0.5F, 0.5F};  ///< In shares of the frame,
  float width = 0.45F;             ///< as is the text's width.
};

class DrawnOverlay {
 public:
  DrawnOverlay(const OverlayDesign& design, cv::Size frame, int frame_count);

  /// A loose box around the overlay, inside the frame.
  cv::Rect box(int frame) const;

  /// How much of each pixel of the box the overlay covers when it shows in full, whatever its opacity.
  const cv::Mat1f& coverage() const { return coverage_; }

  /// Draws onto `picture`, the RGB of box(frame).
  void draw(int frame, cv::Mat3f& picture) const;

 private:
  OverlayDesign design_;
  cv::Size frame_;
  int frame_count_;
  cv::Mat1f letters_;
  cv::Mat1f backing_;  ///< The opacity of the black shadow, outline or plate.
  cv::Mat1f coverage_;
};

}  // namespace revisage
