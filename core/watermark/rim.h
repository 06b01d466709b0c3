#pragma once

#include <opencv2/core.hpp>

namespace revisage {

/// The pixels near a shape's outline, sorted into classes by their distance from it and the way it faces.
/// An overlay does about the same to all pixels of a class, and the picture beneath does not.
struct Rim {
  static constexpr int inner_rings = 5;
  static constexpr int outer_rings = 9;
  static constexpr int directions = 8;
  static constexpr int class_count = (inner_rings + outer_rings) * directions;

  explicit Rim(const cv::Mat1b& shape);

  cv::Mat1f distance;  ///< As signed_distance().
  cv::Mat1i classes;   ///< -1 far outside, and 0 deep inside.
};

/// Which of the Rim's directions a vector has.
inline int direction_of(cv::Point2f vector) {
  return cvRound(cv::fastAtan2(vector.y, vector.x) * Rim::directions / 360) % Rim::directions;
}

/// One channel of a picture from which a plain ink has been taken.
struct RimProblem {
  cv::Mat1f picture;
  cv::Mat1f smooth;      ///< The same, without what is left of the rim.
  cv::Mat1f ink_change;  ///< What the full ink would add to each pixel.
  float width = 1;       ///< How far from the outline the plain ink is expected to be wrong, in pixels.
};

/// What to add to the picture to rid it of the rim. It weighs the picture's own texture nearby against what
/// each class has shown to need, so that it inpaints the rim only as far as the rim is unknown.
cv::Mat1f rim_correction(const Rim& rim, RimProblem problem);

}  // namespace revisage
