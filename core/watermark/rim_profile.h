#pragma once

#include "core/numeric/grid_solver.h"
#include "core/watermark/rim.h"

namespace revisage {

/// The part of the correction that is shared: by all pixels of a class (a shadow, an outline, the true
/// softness of the edge), or by all the ink in a neighbourhood (a sheen, a change of colour). It is the one
/// that leaves the smallest steps between neighbours, given the variance of the picture's own steps
/// (`texture`) and of each pixel's own correction (`scatter`).
cv::Mat1f rim_profile(const Rim& rim, const RimProblem& problem, const PixelPairs<float>& texture,
                      const cv::Mat1f& scatter);

}  // namespace revisage
