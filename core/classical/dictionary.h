#pragma once

#include <filesystem>
#include <vector>

#include "core/classical/frontal_face.h"
#include "core/numeric/rpca.h"

namespace revisage {

/// Aligned faces in one frontal view. Immutable, and safe to share between threads.
class Dictionary {
 public:
  static constexpr int fewest_atoms = 8;
  static constexpr int most_atoms = 5000;

  /// Writes RGB faces of FrontalView::large() as JPEG, with what RPCA needs of them in each view.
  static void write(const std::filesystem::path& path, const std::vector<cv::Mat3b>& atoms);
  static Dictionary read(const std::filesystem::path& path, const FrontalView& view);

  const FrontalView& view() const { return view_; }
  int count() const { return values_.cols; }

  /// One channel of one pixel in all the atoms, side by side, so that comparing patches vectorises.
  const uchar* values_at(cv::Point pixel, int channel) const {
    return values_[3 * (pixel.y * view_.side + pixel.x) + channel];
  }

  cv::Mat3b atom(int index) const;

  /// Of the atoms' brightness, at the size of the paper's view, row by row.
  const ColumnSpace& space() const { return space_; }

 private:
  FrontalView view_;
  cv::Mat1b values_;
  ColumnSpace space_;
};

/// A picture of FrontalView::large() as `view` would show it.
cv::Mat in_view(const cv::Mat& large, const FrontalView& view);

/// A frontal picture's brightness as Dictionary::space() has it.
cv::Mat1f rpca_brightness(const cv::Mat3f& frontal);

}  // namespace revisage
