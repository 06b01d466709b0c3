#pragma once

#include <opencv2/core.hpp>

#include "core/image/patch.h"
#include "core/mask/mask.h"

namespace revisage {

Mask united(const Mask& a, const Mask& b);
Mask subtracted(const Mask& mask, const Mask& removed);

/// Moves the edge outward by `pixels`, or inward if that is negative. The frame's border is no edge.
Mask grown(const Mask& mask, int pixels, cv::Size frame);

/// `new_from_old` maps the centres of pixels.
Mask transformed(const Mask& mask, const cv::Matx23d& new_from_old, cv::Size frame);

/// The shape that lies `share` (0..1) of the way from one mask to the other: it moves, scales and
/// changes its outline.
Mask morphed(const Mask& from, const Mask& to, double share, cv::Size frame);

/// Fades a layer's finished patch out towards the edge of its mask, if the layer is feathered.
void apply_feather(Patch& patch, const MaskSequence& masks, int frame, cv::Size frame_size);

}  // namespace revisage
