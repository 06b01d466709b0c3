#pragma once

#include <span>
#include <vector>

#include "core/classical/dictionary.h"
#include "core/classical/patch_fill.h"
#include "core/image/masked_image.h"
#include "core/numeric/lle.h"

namespace revisage {

struct FaceLleOptions {
  int neighbours = 500;
  int patch_side = 0;  ///< 0 for the view's own.
  LleOptions lle;
};

struct FaceLleFill {
  PatchFill fill;
  std::vector<float>
      closeness;  ///< For each atom of the dictionary: how near it came to the patches, in sum.
};

/// Fills the `wanted` gaps of a frontal face, each patch from the patches in the same place in the
/// dictionary's atoms. `own_atoms` are more pictures of this person; each joins in where it has no gap.
FaceLleFill fill_frontal_face(const Dictionary& dictionary, const MaskedImage& face, const cv::Mat1b& wanted,
                              std::span<const MaskedImage> own_atoms = {}, const FaceLleOptions& options = {},
                              const Task& task = {});

/// The part of a frontal face's brightness that RPCA puts down to the warp, not to the face; 0 in the gaps.
cv::Mat1f warping_error(const Dictionary& dictionary, const MaskedImage& face);

}  // namespace revisage
