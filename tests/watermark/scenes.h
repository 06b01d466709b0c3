#pragma once

#include <functional>
#include <vector>

#include "core/pipeline/removal_job.h"
#include "core/watermark/drawn_overlay.h"
#include "tests/support/clips.h"

namespace revisage::testing {

inline const cv::Size scene_size(320, 180);

/// A colourful, textured landscape, seen `speed` pixels further to the right in each frame. RGB.
cv::Mat3f landscape(int frame, int speed, int seed = 1);

using Scene = std::function<cv::Mat3f(int frame)>;

Scene with_overlay(Scene scene, const OverlayDesign& design, int frames);

std::shared_ptr<const Video> filmed(const std::filesystem::path& path, const Scene& scene, int frames,
                                    const char* options = ordinary_h264);

}  // namespace revisage::testing
