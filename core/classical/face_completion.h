#pragma once

#include <vector>

#include "core/classical/face_lle.h"
#include "core/image/masked_frame.h"

namespace revisage {

/// One face taken through the paper's steps. All pictures are in the dictionary's view.
struct CompletedFace {
  FaceWarp warp;
  MaskedImage warped;  ///< Its gaps are the holes, and what the warp left empty.
  cv::Mat1f error;     ///< RPCA's error part, of the brightness.
  FaceLleFill lle;

  /// The fill, with the patches' prediction of the known pixels around it, by which a seam can be blended.
  const cv::Mat3f& model() const { return lle.fill.model; }
};

/// The paper's size for a face that is hardly larger, and else the large one.
FrontalView view_for(const Landmarks& face);

/// Frontalizes the face, takes off the warping error, and fills its gaps. `own_atoms` gives further pictures
/// of the person, for the places in the frame that the view's pixels have.
using OwnAtoms = std::function<std::vector<MaskedImage>(const cv::Mat2f& places)>;
CompletedFace complete_face(const Dictionary& dictionary, const MaskedFrame& frame, const KeyPoints& points,
                            const OwnAtoms& own_atoms = {}, const Task& task = {});

}  // namespace revisage
