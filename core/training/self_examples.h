#pragma once

#include <optional>

#include "core/borrow/hole_evidence.h"
#include "core/nn_interface/example.h"

namespace revisage {

/// An example from the very clip that is being repaired: more of the frame is hidden, near `hole` or on the
/// face that it touches, and what was really there is the truth. Nothing if the new hole misses the frame.
std::optional<nn::Example> self_example(const FaceKit& kit, Gathering gathering, cv::Rect hole,
                                        cv::RNG& random, const Task& task);

}  // namespace revisage
