#include "core/training/training_set.h"

#include <algorithm>
#include <set>

#include "core/base/hash.h"
#include "core/base/paths.h"
#include "core/image/image_file.h"
#include "core/image/masked_frame.h"
#include "core/media/video.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

constexpr int longest_short_side = 720;
const std::set<std::string> photo_extensions{".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff"};
const std::set<std::string> video_extensions{".mp4", ".mkv", ".mov", ".avi", ".webm", ".mpg", ".flv", ".m4v"};

std::string person_of(const fs::path& file, const fs::path& folder) {
  const std::string name = file.stem().string();
  if (std::ranges::count(name, '-') >= 2) return name.substr(0, name.find('-', name.find('-') + 1));
  return file.lexically_relative(folder).generic_string();  // 300VW calls every video vid.avi.
}

cv::Size reduced(cv::Size size) {
  const double scale =
      std::min(1.0, static_cast<double>(longest_short_side) / std::min(size.width, size.height));
  return {cvRound(size.width * scale), cvRound(size.height * scale)};
}

}  // namespace

bool TrainingFile::is_held_out() const {
  return Hash().add(person).value() % 12 == 0;
}

std::vector<TrainingFile> training_files(const std::vector<fs::path>& folders) {
  std::vector<TrainingFile> files;
  for (const fs::path& folder : folders) {
    const auto before = std::ssize(files);
    std::error_code error;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, error)) {
      const std::string extension = lower_case_extension(entry.path());
      const bool is_video = video_extensions.contains(extension);
      const bool is_hidden = entry.path().filename().string().starts_with('.');
      if (entry.is_regular_file() && !is_hidden && (is_video || photo_extensions.contains(extension))) {
        files.push_back({entry.path(), person_of(entry.path(), folder), is_video});
      }
    }
    if (error) throw Error(folder, "cannot be read: " + error.message());
    if (std::ssize(files) == before) throw Error(folder, "holds no photos or videos");
    std::ranges::sort(files.begin() + before, files.end(), {}, &TrainingFile::path);
  }
  return files;
}

std::vector<cv::Mat3b> read_frames(const TrainingFile& file, int most, int stride, double place,
                                   const Task& task) {
  if (!file.is_video) {
    const cv::Mat3b photo = read_picture(file.path);
    return {cv::Mat3b(resized(photo, reduced(photo.size())))};
  }
  const auto video = Video::open(file.path, task.silent());
  VideoReader reader(video);
  const int spare = std::max(0, video->frame_count() - (most - 1) * stride - 1);
  std::vector<cv::Mat3b> frames;
  for (int frame = cvRound(place * spare); frame < video->frame_count() && std::ssize(frames) < most;
       frame += stride) {
    frames.push_back(reader.read(frame, task.silent()).picture(reduced(video->size())));
  }
  return frames;
}

}  // namespace revisage
