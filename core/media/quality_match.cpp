#include "core/media/quality_match.h"

#include <algorithm>
#include <cmath>

#include "core/media/video_encoder.h"

namespace revisage {
namespace {

constexpr int trial_length = 12;

double source_bytes(const FrameIndex& index, FrameRange frames) {
  double bytes = 0;
  for (int frame = frames.first; frame <= frames.last; ++frame) {
    bytes += index.packets[index.packet_of_frame[frame]].size;
  }
  return bytes;
}

/// Starts on a keyframe, as the trial does, and is of middling size: not a fade from black.
FrameRange typical_stretch(const Video& video, FrameRange frames) {
  const FrameIndex& index = video.source().index;
  const auto stretch_from = [&](int first) {
    return FrameRange{first, std::min(first + trial_length, index.frame_count()) - 1};
  };
  std::vector<FrameRange> stretches = {stretch_from(video.keyframe_before(frames.first))};
  for (const int keyframe : index.keyframes) {
    if (keyframe > frames.first && keyframe + trial_length <= frames.last)
      stretches.push_back(stretch_from(keyframe));
  }
  const auto middle = stretches.begin() + std::ssize(stretches) / 2;
  std::ranges::nth_element(stretches, middle, {},
                           [&](FrameRange stretch) { return source_bytes(index, stretch); });
  return *middle;
}

}  // namespace

int matching_quality(const std::shared_ptr<const Video>& video, const VideoRecipe& recipe, FrameRange frames,
                     const Task& task) {
  const QualityDial& dial = recipe.encoder->dial;
  if (recipe.share_of_source == 0 || dial.limit == 0) return recipe.quality;

  const FrameRange stretch = typical_stretch(*video, frames);
  double bytes = 0;
  const PacketSink count = [&](const AVPacket& packet) { bytes += packet.size; };
  VideoReader reader(video);
  VideoEncoder encoder(recipe, video->path());
  for (int frame = stretch.first; frame <= stretch.last; ++frame)
    encoder.add(reader.read(frame, task), frame, count);
  encoder.finish(count);

  const double excess = bytes / (recipe.share_of_source * source_bytes(video->source().index, stretch) + 1);
  const double matching = recipe.quality + dial.per_halving * std::log2(excess);
  // A smaller file moves the whole span of acceptable settings, as it moved the starting point.
  const int shift = recipe.quality - dial.usual;
  const int finest = shift > 0 ? recipe.quality : dial.finest;
  return std::clamp(static_cast<int>(std::lround(matching)), finest, dial.coarsest + shift);
}

}  // namespace revisage
