#include "core/mask/mask_files.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <format>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include <opencv2/imgcodecs.hpp>

#include "core/base/atomic_file.h"
#include "core/base/hash.h"
#include "core/base/memo.h"
#include "core/base/paths.h"
#include "core/image/image_file.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

constexpr double darkest_paint = 32;  // Below this lie video black and compression noise.

double highest(const cv::Mat& image) {
  double value = 0;
  cv::minMaxIdx(image.reshape(1), nullptr, &value);
  return value;
}

/// The brightest colour channel, so that red or green paint counts as white does.
cv::Mat1b brightness(const cv::Mat& picture) {
  if (picture.channels() == 1) return picture;
  std::vector<cv::Mat1b> channels;
  cv::split(picture, channels);
  if (channels.size() == 2) return channels[0];  // Grey, with alpha.
  return cv::max(cv::max(channels[0], channels[1]), channels[2]);
}

cv::Mat1b bright_pixels(const cv::Mat1b& grey) {
  return grey >= std::max(highest(grey) / 2, darkest_paint);
}

/// Empty unless the picture has transparent parts.
cv::Mat1b painted_pixels(const cv::Mat& picture, const cv::Mat1b& grey) {
  if (picture.channels() % 2 != 0) return {};
  cv::Mat1b alpha;
  cv::extractChannel(picture, alpha, picture.channels() - 1);
  const cv::Mat1b painted = alpha >= std::max(highest(alpha) / 2, 1.0);
  const int count = cv::countNonZero(painted);
  if (count == painted.size().area()) return {};
  // White on black, with a transparent margin, still means the white.
  const cv::Mat1b white = painted & (grey >= 128);
  const int greys = cv::countNonZero(painted & (grey >= darkest_paint) & (grey < 256 - darkest_paint));
  return greys < count / 10 && cv::hasNonZero(white) ? white : painted;
}

cv::Mat to_8_bit(const cv::Mat& picture) {
  const bool is_float = picture.depth() == CV_32F || picture.depth() == CV_64F;
  cv::Mat result;
  picture.convertTo(result, CV_8U, is_float ? 255 : highest(picture) > 255 ? 1.0 / 257 : 1);
  return result;
}

/// Refuses a PNG of the wrong size without decoding it, so that a long job does not fail near its end.
void check_png_header(const fs::path& path, std::string_view bytes, cv::Size frame) {
  if (!bytes.starts_with("\x89PNG") || bytes.size() < 24) return;
  const auto number_at = [&](std::size_t offset) {
    unsigned number = 0;
    for (const char byte : bytes.substr(offset, 4)) number = number << 8 | static_cast<unsigned char>(byte);
    return static_cast<int>(number);
  };
  check_frame_size(path, "mask", {number_at(16), number_at(20)}, frame);
  if (bytes.rfind("IEND") == std::string_view::npos) throw Error(path, "the picture is cut short");
}

Mask read_mask(const fs::path& path, cv::Size frame) {
  std::string bytes = read_file(path);
  if (bytes.empty()) throw Error(path, "the file is empty");
  check_png_header(path, bytes, frame);
  const bool is_jpeg = bytes.starts_with("\xff\xd8");
  const cv::Mat stored = cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()),
                                      is_jpeg ? cv::IMREAD_COLOR : cv::IMREAD_UNCHANGED);
  if (stored.empty()) throw Error(path, "not a picture, or a damaged one");
  check_frame_size(path, "mask", stored.size(), frame);

  const cv::Mat picture = stored.depth() == CV_8U ? stored : to_8_bit(stored);
  const cv::Mat1b grey = brightness(picture);
  if (const cv::Mat1b painted = painted_pixels(picture, grey); !painted.empty()) {
    return Mask::from_image(painted);
  }
  // Segmentation tools number their objects 1, 2, 3, which looks black.
  const bool holds_labels = !is_jpeg && highest(grey) < 16 && cv::hasNonZero(grey == 0);
  return Mask::from_image(holds_labels ? grey : bright_pixels(grey));
}

/// Orders names as people do: "2.png" comes before "10.png", and case is ignored.
std::string natural_key(std::string_view name) {
  constexpr std::size_t width = 24;
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  std::string key;
  while (!name.empty()) {
    const std::size_t digits = std::ranges::find_if_not(name, is_digit) - name.begin();
    if (digits == 0) {
      key += static_cast<char>(std::tolower(static_cast<unsigned char>(name.front())));
    } else {
      key.append(width - std::min(digits, width), '0').append(name.substr(0, digits));
    }
    name.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return key;
}

std::vector<fs::path> images_in(const fs::path& folder) {
  std::set<std::pair<std::string, fs::path>> ordered;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with('.') && is_mask_image(name)) ordered.emplace(natural_key(name), entry.path());
  }
  if (error) throw Error(folder, "cannot be read: " + error.message());
  const auto files = std::views::values(ordered);
  return {files.begin(), files.end()};
}

class FolderMasks final : public MaskSequence {
 public:
  FolderMasks(std::vector<fs::path> files, int first_frame, cv::Size size, const Task& task)
      : files_(std::move(files)), first_frame_(first_frame), size_(size) {
    // Frames without a mask are mostly copies of one file, and none of those need be decoded again.
    std::size_t shortest = std::string::npos;
    std::size_t shortest_index = 0;
    for (const fs::path& file : files_) {
      task.report({"Reading masks", static_cast<int>(fingerprints_.size()), static_cast<int>(files_.size())});
      const std::string bytes = read_file(file);
      check_png_header(file, bytes, size_);
      if (bytes.size() < shortest) {
        shortest = bytes.size();
        shortest_index = fingerprints_.size();
      }
      fingerprints_.push_back(Hash().add(bytes).value());
    }
    if (read_mask(files_[shortest_index], size_).empty()) {
      std::ranges::replace(fingerprints_, std::uint64_t{fingerprints_[shortest_index]}, std::uint64_t{0});
    }
  }

  Mask at(int frame) const override {
    if (fingerprint(frame) == 0) return {};
    return *recent_.get(fingerprint(frame), {},
                        [&] { return read_mask(files_[frame - first_frame_], size_); });
  }

  std::uint64_t fingerprint(int frame) const override { return fingerprints_.at(frame - first_frame_); }

 private:
  std::vector<fs::path> files_;
  std::vector<std::uint64_t> fingerprints_;
  int first_frame_;
  cv::Size size_;
  Memo<std::uint64_t, Mask> recent_{masks_in_memory};
};

}  // namespace

bool is_mask_image(const fs::path& path) {
  static constexpr std::array<std::string_view, 9> extensions{".png",  ".jpg",  ".jpeg", ".bmp", ".tif",
                                                              ".tiff", ".webp", ".pgm",  ".pbm"};
  return std::ranges::count(extensions, lower_case_extension(path)) > 0;
}

Mask mask_from_picture(const cv::Mat& picture) {
  return Mask::from_image(bright_pixels(brightness(picture)));
}

SharedMasks open_mask_images(const fs::path& path, cv::Size frame, int frame_count, FrameRange range,
                             const Task& task) {
  range = range.intersected({0, frame_count - 1});
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return limited_masks(constant_masks(read_mask(path, frame)), range);

  std::vector<fs::path> files = images_in(path);
  const int count = static_cast<int>(files.size());
  if (count == 0) throw Error(path, "the folder holds no mask images");
  if (count != frame_count && count != range.size()) {
    const std::string in_range =
        range.size() == frame_count ? "" : std::format(" ({} in the range)", range.size());
    throw Error(path, std::format("the folder holds {} mask images, but the video has {} frames{}", count,
                                  frame_count, in_range));
  }
  const int first_frame = count == frame_count ? 0 : range.first;
  return limited_masks(std::make_shared<FolderMasks>(std::move(files), first_frame, frame, task), range);
}

void write_mask_folder(const fs::path& folder, const MaskSequence& masks, cv::Size frame, int frame_count,
                       const Task& task) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Error(folder, "cannot be made: " + error.message());
  if (!images_in(folder).empty()) throw Error(folder, "the folder already holds images; choose an empty one");
  const auto file_of = [&](int index) { return folder / std::format("{:05}.png", index); };
  int index = 0;
  try {
    for (; index < frame_count; ++index) {
      task.report({"Writing masks", index, frame_count});
      if (index > 0 && masks.fingerprint(index) == masks.fingerprint(index - 1)) {
        write_file(file_of(index), read_file(file_of(index - 1)));
      } else {
        write_png(file_of(index), masks.at(index).within({{}, frame}));
      }
    }
  } catch (...) {
    while (index-- > 0) fs::remove(file_of(index), error);
    throw;
  }
}

}  // namespace revisage
