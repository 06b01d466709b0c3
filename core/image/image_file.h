#pragma once

#include <filesystem>

#include <opencv2/core.hpp>

namespace revisage {

/// Upright 8-bit RGB.
cv::Mat3b read_picture(const std::filesystem::path& path);

/// Writes grey or RGB, 8-bit or 0..1, as a PNG.
void write_png(const std::filesystem::path& path, const cv::Mat& picture);

}  // namespace revisage
