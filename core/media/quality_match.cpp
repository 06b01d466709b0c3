#include "core/media/quality_match.h"

#include <algorithm>
#include <cmath>

#include "core/media/video_encoder.h"

namespace revisage {
namespace {

constexpr int trial_length = 12;
/// A short run comes out small, as the encoder spends little on frames that few others depend on.
constexpr double trial_shortfall = 1.15;

/// Keyframes are counted apart, since they weigh far more in a short trial than in a whole clip.
struct Bytes {
  double key = 0;
  double other = 0;

  void add(int size, bool is_key) { (is_key ? key : other) += size; }
  double all() const { return key + other; }
};

Bytes source_bytes(const FrameIndex& index, FrameRange frames) {
  Bytes bytes;
  for (int frame = frames.first; frame <= frames.last; ++frame) {
    const PacketEntry& packet = index.packets[index.packet_of_frame[frame]];
    bytes.add(packet.size, packet.key);
  }
  return bytes;
}

/// How many times its size in the source the `whole` would take, going by a trial on a `stretch` of it.
double growth(Bytes trial, Bytes stretch, Bytes whole) {
  if (std::min({trial.other, stretch.other, stretch.key}) == 0) return trial.all() / (stretch.all() + 1);
  return (whole.key * trial.key / stretch.key + whole.other * trial.other / stretch.other) / whole.all();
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
                           [&](FrameRange stretch) { return source_bytes(index, stretch).other; });
  return *middle;
}

}  // namespace

int matching_quality(const std::shared_ptr<const Video>& video, const VideoRecipe& recipe, FrameRange frames,
                     const Task& task) {
  const QualityDial& dial = recipe.encoder->dial;
  if (recipe.share_of_source == 0 || dial.limit == 0) return recipe.quality;

  const FrameRange stretch = typical_stretch(*video, frames);
  Bytes trial;
  const PacketSink count = [&](const AVPacket& packet) {
    task.throw_if_stopped();  // So short a run is encoded almost wholly in finish().
    trial.add(packet.size, (packet.flags & AV_PKT_FLAG_KEY) != 0);
  };
  VideoReader reader(video);
  VideoEncoder encoder(recipe, video->path());
  for (int frame = stretch.first; frame <= stretch.last; ++frame)
    encoder.add(reader.read(frame, task), frame, count);
  encoder.finish(count);

  const FrameIndex& index = video->source().index;
  const double excess = trial_shortfall *
                        growth(trial, source_bytes(index, stretch), source_bytes(index, frames)) /
                        recipe.share_of_source;
  const double matching = recipe.quality + dial.per_halving * std::log2(excess);
  // A smaller file moves the whole span of acceptable settings, as it moved the starting point.
  const int shift = recipe.quality - dial.usual;
  const int finest = shift > 0 ? recipe.quality : dial.finest;
  return std::clamp(static_cast<int>(std::lround(matching)), finest, dial.coarsest + shift);
}

}  // namespace revisage
