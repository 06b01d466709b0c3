#pragma once

#include "core/base/task.h"
#include "core/watermark/frame_stack.h"
#include "core/watermark/ink_shape.h"
#include "core/watermark/matte.h"

namespace revisage {

/// Fits the ink again, to probes that are placed by the shape's outline.
Ink refit_ink(const FrameStack& stack, const InkShape& shape);

/// The matte of one ink, with its soft rim, shadow or thin outline, and the marks that compression has
/// left along it in every frame. Away from the outline it is the plain ink, so that a still picture is
/// not taken into it.
Matte estimate_matte(const FrameStack& stack, InkShape shape, const Task& task);

/// The noise that `matte` leaves in the stack's frames, for Matte::noise.
cv::Mat1f estimate_noise(const FrameStack& stack, const Matte& matte, const cv::Mat1b& shape);

}  // namespace revisage
