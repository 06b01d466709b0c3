#pragma once

#include <functional>

#include <opencv2/core.hpp>

#include "core/base/task.h"

namespace revisage {

/// Given the picture so far and its `known` pixels (255), predicts all of the `patch`.
using PatchPredictor =
    std::function<cv::Mat3f(const cv::Mat3f& picture, const cv::Mat1b& known, cv::Rect patch)>;

struct PatchFill {
  cv::Mat3f picture;  ///< Known pixels are as they were.
  cv::Mat3f model;    ///< What the patches predicted, also for the known pixels that they cover.
  cv::Mat1i order;    ///< The number of the patch that reached each pixel first, from 1; 0 where none had to.
  int patch_count = 0;
};

/// Fills the `wanted` pixels that are not `known`, a patch at a time. The next patch is the one on the
/// front with the highest product of
/// - confidence: how much of it is known, with filled pixels counting for less;
/// - data: the strength of an edge that runs into the front;
/// - edge: the share of its known pixels that lie on an edge.
/// A pixel ends as the mean of all the patches that cover it, which hides their seams.
PatchFill fill_by_patches(const cv::Mat3f& picture, const cv::Mat1b& known, const cv::Mat1b& wanted,
                          int patch_side, const PatchPredictor& predict, const Task& task = {});

}  // namespace revisage
