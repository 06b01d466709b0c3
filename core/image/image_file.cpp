#include "core/image/image_file.h"

#include <format>
#include <vector>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "core/base/atomic_file.h"
#include "core/base/error.h"

namespace revisage {

cv::Mat3b read_picture(const std::filesystem::path& path) {
  std::string bytes = read_file(path);
  if (bytes.empty()) throw Error(path, "the file is empty");
  cv::Mat picture =
      cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()), cv::IMREAD_COLOR);
  if (picture.empty()) throw Error(path, "not a picture, or a damaged one");
  cv::cvtColor(picture, picture, cv::COLOR_BGR2RGB);
  return picture;
}

void write_png(const std::filesystem::path& path, const cv::Mat& picture) {
  cv::Mat stored;
  picture.convertTo(stored, CV_8U, picture.depth() == CV_8U ? 1 : 255);
  if (stored.channels() == 3) cv::cvtColor(stored, stored, cv::COLOR_RGB2BGR);
  std::vector<uchar> bytes;
  cv::imencode(".png", stored, bytes);
  write_file(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void check_frame_size(const std::filesystem::path& path, std::string_view kind, cv::Size size,
                      cv::Size video) {
  if (size == video) return;
  throw Error(path, std::format("the {} is {}x{}, but the video is {}x{}", kind, size.width, size.height,
                                video.width, video.height));
}

}  // namespace revisage
