#pragma once

#include <memory>

#include "core/borrow/reference_choice.h"
#include "core/image/flow.h"

namespace revisage {

/// A reference brought onto the window. All images have the window's size.
struct AlignedReference {
  int frame = 0;
  float weight = 1;  ///< Against the other references, all else being equal.
  std::shared_ptr<const MaskedFrame> source;
  cv::Mat2f places;     ///< In the source.
  MaskedImage picture;  ///< With its light matched to the target's.
  cv::Mat3f relight;    ///< What was added for that.
  cv::Mat1f error;      ///< The squared error to expect, carried into the hole from the match around it.
};

/// Aligns references to one window of the target: by the guide, then by flow.
class Aligner {
 public:
  Aligner(const MeshGuide& guide, const HoleWindow& window, MaskedImage target);

  AlignedReference align(const Reference& reference, std::shared_ptr<const MaskedFrame> source) const;

 private:
  /// Corrects `map`, and the `picture` that it gives, by flow.
  void refine(const MaskedFrame& source, cv::Mat3f& map, MaskedImage& picture) const;

  const MeshGuide& guide_;
  const HoleWindow& window_;
  MaskedImage target_;
  cv::Mat2f grey_;
  FlowSource flow_;
};

}  // namespace revisage
