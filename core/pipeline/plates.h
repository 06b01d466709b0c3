#pragma once

#include <filesystem>

#include "core/image/image_file.h"
#include "core/media/video.h"

namespace revisage {

/// A clean plate's colours, decoded as the video's are. Throws an Error unless it has the video's size.
inline cv::Mat3f read_plate(const std::filesystem::path& path, cv::Size video) {
  const VideoFrame picture = Video::peek(path);
  check_frame_size(path, "plate", picture.size(), video);
  return picture.colour({{}, video});
}

}  // namespace revisage
