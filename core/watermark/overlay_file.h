#pragma once

#include <filesystem>

#include "core/base/tensor_file.h"
#include "core/watermark/overlay.h"

namespace revisage {

TensorFile to_tensors(const Overlay& overlay);

/// Throws an Error if the tensors do not make an overlay.
Overlay overlay_from(const TensorFile& file);

/// An overlay that was learned from one video, to be taken off others.
struct SavedMatte {
  Overlay overlay;
  cv::Point origin;  ///< Of the overlay's images in the frame.
  cv::Size frame;
};

void write_matte(const std::filesystem::path& path, const SavedMatte& matte);
SavedMatte read_matte(const std::filesystem::path& path);

}  // namespace revisage
