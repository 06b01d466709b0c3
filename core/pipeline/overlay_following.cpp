#include "core/pipeline/overlay_samples.h"
#include "core/pipeline/overlay_search.h"
#include "core/watermark/ink_search.h"
#include "core/watermark/mark_pattern.h"
#include "core/watermark/pixel_tools.h"

namespace revisage {
namespace {

constexpr int steady_reach = 12;  // Frames on each side of the example that may show it in the same place.

cv::Mat1f luma_of(const VideoFrame& frame, cv::Rect area) {
  return channel_of(ycc_of(frame, area), 0);
}

/// The mark's edges, without those of the picture behind the example as far as they can be told apart.
MarkPattern learn_pattern(const Video& video, VideoReader& reader, int frame, const Mask& example,
                          const Task& task) {
  const cv::Rect area = expanded(example.bounds, overlay_margin);
  const cv::Mat1b mask = example.within(area);
  const FrameRange near = FrameRange{frame, frame}.widened(steady_reach).intersected(video.all_frames());
  FrameStack stack = read_stack(reader, spread_frames(video, near, near.size()), area, task);
  const cv::Mat3f shown = stack.frames[frame - near.first];

  const FrameStack alone({shown});
  std::vector<EdgePoint> edges = find_edge_points(alone, mask);
  const std::optional<FoundInk> found = find_ink(alone, mask, edges);
  const bool has_ink = found && is_credible(*found);
  const cv::Mat1b where(has_ink ? cv::Mat1b(dilated(with_holes_filled(found->shape.pixels), 2) & mask)
                                : mask);
  std::erase_if(
      edges, [&](const EdgePoint& point) { return where(nearest_pixel(point.position, where.size())) == 0; });
  std::erase_if(stack.frames,
                [&](const cv::Mat3f& other) { return !edges.empty() && edge_strength(other, edges) < 0.9F; });
  const cv::Rect inner = example.bounds - area.tl();
  return {channel_of(FrameStack(stack.frames).mean, 0)(inner), where(inner)};
}

/// Near the last place first: a mark rests or drifts in most frames, and that search is cheap.
MarkSighting sight(const MarkPattern& pattern, const VideoFrame& frame, std::optional<cv::Point> last,
                   float enough) {
  if (last) {
    const cv::Rect near = expanded({*last, pattern.size()}, 6);
    const cv::Mat1f grey = luma_of(frame, near);
    const MarkSighting best = pattern.best_in(grey);
    const MarkSighting resting = pattern.best_in(grey({{6, 6}, pattern.size()}));
    if (resting.score >= enough && resting.score > 0.9F * best.score) return {*last, resting.score};
    if (best.score >= enough) return {best.origin + near.tl(), best.score};
  }
  // A box that is loose around a mark in a corner reaches beyond the frame.
  const cv::Rect whole = expanded({{}, frame.size()}, pattern.size() / 4);
  const cv::Mat1b grey = extended_to(grey_of(frame, {{}, frame.size()}, 1), whole, frame.size());
  const MarkSighting best = pattern.best_in(as_weights(grey));
  return {best.origin + whole.tl(), best.score};
}

Mask moved_to(const Mask& mask, cv::Point origin, cv::Size frame) {
  const cv::Rect inside = cv::Rect(origin, mask.bounds.size()) & cv::Rect({}, frame);
  return Mask::from_image(mask.pixels(inside - origin), inside.tl());
}

}  // namespace

std::vector<HeldMask> find_elsewhere(const std::shared_ptr<const Video>& video, int frame,
                                     const Mask& example, const Task& task) {
  if (example.empty()) throw Error("Draw a box around the mark first");
  VideoReader reader(video);
  const MarkPattern pattern = learn_pattern(*video, reader, frame, example, task);
  if (!pattern.is_distinct()) throw Error("The boxed area has too few edges to be recognised elsewhere");
  const float own_score = pattern.best_in(luma_of(reader.read(frame, task.silent()), example.bounds)).score;

  std::vector<HeldMask> holds;
  std::optional<cv::Point> last;
  for (int index = 0; index < video->frame_count(); ++index) {
    task.report({"Following the mark", index, video->frame_count()});
    const MarkSighting sighting = sight(pattern, reader.read(index, task.silent()), last, 0.65F * own_score);
    if (sighting.score < (sighting.origin == last ? 0.4F : 0.5F) * own_score) {
      last.reset();
    } else if (sighting.origin == last) {
      holds.back().frames.last = index;
    } else {
      last = sighting.origin;
      holds.push_back({{index, index}, moved_to(example, sighting.origin, video->size())});
    }
  }
  return holds;
}

}  // namespace revisage
