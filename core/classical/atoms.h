#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/task.h"
#include "core/face/landmarker.h"

namespace revisage {

struct AlignedFace {
  cv::Mat3b picture;  ///< In FrontalView::large(); empty if the photo is of no use,
  std::string flaw;   ///< for this reason.
};

/// The main face of an RGB photo, if it looks at the camera, is large enough and wears no glasses.
AlignedFace align_face(Landmarker& landmarker, const cv::Mat3b& photo);

struct PersonsFace {
  cv::Mat3b picture;
  std::string person;
};

/// Up to `most` atoms, each the mean of `people_per_atom` similar faces of different people, no two of the
/// same faces. Mirror images count as faces. None if there are too few people.
std::vector<cv::Mat3b> blend_atoms(const std::vector<PersonsFace>& faces, int people_per_atom, int most,
                                   const Task& task = {});

}  // namespace revisage
