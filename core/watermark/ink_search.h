#pragma once

#include <optional>

#include "core/base/task.h"
#include "core/watermark/ink_shape.h"

namespace revisage {

/// How much a traced ink looks like an overlay, and not like a chance match in a still scene.
struct InkCredit {
  float outline = 0;    ///< Pixels of outline on which the ink should show.
  float agreement = 0;  ///< The mean, over those, of how exactly a steady edge there matches the ink.
  float runaway = 0;    ///< The share of the shape in parts that carry on beyond the mask.
  float variety = 0;    ///< How much the picture beside the matching edges differs, over time and place.
  float motion = 0;     ///< The share of those edges beside which the picture changes over time.

  float facing = 0;  ///< The least share of those edges that faces left, right, up or down.

  /// Bars and blinds repeat one step as exactly as an ink does, but face only two ways.
  float score() const {
    return outline * agreement * agreement * (1 - 0.8F * runaway) * std::min(0.3F + 7 * facing, 1.F);
  }
};

struct FoundInk {
  InkShape shape;
  InkCredit credit;
};

InkCredit credit_of(const FrameStack& stack, const cv::Mat1b& mask, const InkShape& shape,
                    const std::vector<EdgePoint>& points);

/// The likeliest ink inside `mask`, going by `points`; it may still be unlikely.
std::optional<FoundInk> find_ink(const FrameStack& stack, const cv::Mat1b& mask,
                                 const std::vector<EdgePoint>& points, int guesses = 4,
                                 const Task& task = {});

/// Whether enough of the picture's motion and shading is seen inside the shape to recover it. The ink's own
/// opacity comes from the outline alone, where a flat, opaque colour can pass for a translucent one.
bool shows_the_picture(const FrameStack& stack, const InkShape& shape);

/// Whether to take it for an overlay, given that the user has drawn a mask around it.
bool is_credible(const FoundInk& found);

}  // namespace revisage
