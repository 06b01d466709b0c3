#pragma once

#include "core/pipeline/models.h"
#include "tests/support/clips.h"

namespace revisage::testing {

/// The shipped models, and no cache.
Resources shipped_resources();
std::filesystem::path sample(const char* name);
const FaceKit& shipped_kit();

/// A real talking head, cut to 224 pixels square around the face.
const std::vector<cv::Mat3b>& talking_head();

}  // namespace revisage::testing
