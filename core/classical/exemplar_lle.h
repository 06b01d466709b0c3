#pragma once

#include "core/base/task.h"
#include "core/image/masked_image.h"

namespace revisage {

/// Fills the `wanted` gaps of a picture that is no face. Each patch is a locally linear embedding of the
/// patches nearby that match its known part (Guillemot and others 2013). Other gaps are closed smoothly.
cv::Mat3f fill_by_exemplar_lle(const MaskedImage& image, const cv::Mat1b& wanted, const Task& task = {});

}  // namespace revisage
