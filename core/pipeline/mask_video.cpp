#include "core/pipeline/mask_video.h"

#include <format>

#include "core/image/image_file.h"
#include "core/mask/mask_files.h"
#include "core/mask/packed_mask.h"

namespace revisage {
namespace {

/// Masks are asked for in any order and from any thread, so the video is decoded once and kept packed.
class VideoMasks final : public MaskSequence {
 public:
  VideoMasks(const std::shared_ptr<const Video>& video, int first_frame, FrameRange range, const Task& task)
      : range_(range) {
    VideoReader reader(video);
    for (int frame = range.first; frame <= range.last; ++frame) {
      task.report({"Reading masks", frame - range.first, range.size()});
      const VideoFrame picture = reader.read(frame - first_frame, task);
      if (picture.damaged())
        throw Error(video->path(), std::format("frame {} is damaged", frame - first_frame));
      const PackedMask mask(mask_from_picture(picture.picture(video->size())));
      masks_.push_back(!masks_.empty() && masks_.back() == mask ? masks_.back() : mask);
    }
  }

  Mask at(int frame) const override {
    return range_.contains(frame) ? masks_[frame - range_.first].unpacked() : Mask();
  }

  std::uint64_t fingerprint(int frame) const override {
    return range_.contains(frame) ? masks_[frame - range_.first].fingerprint() : 0;
  }

 private:
  FrameRange range_;
  std::vector<PackedMask> masks_;
};

}  // namespace

SharedMasks open_masks(const std::filesystem::path& path, const Video& video, FrameRange range,
                       const Task& task) {
  std::error_code ignored;
  if (is_mask_image(path) || std::filesystem::is_directory(path, ignored)) {
    return open_mask_images(path, video.size(), video.frame_count(), range, task);
  }
  range = range.intersected(video.all_frames());
  const auto masks = Video::open(path, task);
  check_frame_size(path, "mask", masks->size(), video.size());
  const int count = masks->frame_count();
  if (count != video.frame_count() && count != range.size()) {
    throw Error(path,
                std::format("the mask has {} frames, but the video has {}", count, video.frame_count()));
  }
  return std::make_shared<VideoMasks>(masks, count == video.frame_count() ? 0 : range.first, range, task);
}

}  // namespace revisage
