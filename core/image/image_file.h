#pragma once

#include <filesystem>
#include <string_view>

#include <opencv2/core.hpp>

namespace revisage {

/// Upright 8-bit RGB.
cv::Mat3b read_picture(const std::filesystem::path& path);

/// Writes grey or RGB, 8-bit or 0..1, as a PNG.
void write_png(const std::filesystem::path& path, const cv::Mat& picture);

/// Throws an Error unless `size`, that of the `kind` of picture in the file, is the video's.
void check_frame_size(const std::filesystem::path& path, std::string_view kind, cv::Size size,
                      cv::Size video);

}  // namespace revisage
