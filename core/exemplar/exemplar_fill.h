#pragma once

#include <opencv2/core.hpp>

#include "core/base/task.h"

namespace revisage {

struct ExemplarOptions {
  cv::Mat1b unusable;  ///< Pixels outside the hole that may not be copied; empty for none.
};

/// Returns `colour` with the non-zero pixels of `hole` replaced by structure and texture from around it.
/// What was in the hole has no influence, and equal input gives equal output. It wants a margin of about
/// the hole's shorter side; where no whole patch is left to copy, the fill is smooth.
cv::Mat3f fill_from_surroundings(const cv::Mat3f& colour, const cv::Mat1b& hole,
                                 const ExemplarOptions& options = {}, const Task& task = {});

}  // namespace revisage
