#include "core/pipeline/overlay_captions.h"

#include <map>

#include "core/mask/mask.h"
#include "core/pipeline/overlay_samples.h"
#include "core/watermark/pixel_tools.h"
#include "core/watermark/text_lines.h"

namespace revisage {
namespace {

constexpr int scan_side = 1000;
constexpr int longest_fade = 10;
constexpr int caption_samples = 10;

cv::Mat2s strong_edges_of(const cv::Mat3f& ycc) {
  cv::Mat1b grey;
  channel_of(ycc, 0).convertTo(grey, CV_8U, 255);
  return strong_edges(grey);
}

/// Moves an end of a span outward, one `step` at a time, while the frames beyond it show a fading trace.
int end_of_fade(const std::map<int, cv::Mat3f>& frames, const Overlay& overlay, int end, int step) {
  const auto shows_trace = [&](const cv::Mat3f& frame) {
    // The next caption shares some of the edges, but not most.
    const auto showing = std::ranges::count_if(
        overlay.edges, [&](const EdgePoint& edge) { return shown_share(frame, edge) > 0.05F; });
    return 4 * showing > 3 * std::ssize(overlay.edges);
  };
  while (frames.contains(end + step) && shows_trace(frames.at(end + step))) end += step;
  return end;
}

}  // namespace

TextScan scan_for_text(const Video& video, VideoReader& reader, FrameRange frames, cv::Rect area,
                       int least_frames, const Task& task) {
  const int reduction = reduction_to(video.size(), scan_side);
  CaptionScanner scanner(frames.first, least_frames);
  TextScan scan;
  for (int frame = frames.first; frame <= frames.last; ++frame) {
    task.report({"Looking for captions", frame - frames.first, frames.size()});
    scan.edge_counts.push_back(scanner.add(grey_of(reader.read(frame, task.silent()), area, reduction)));
  }
  scan.texts = scanner.finish();
  for (SteadyText& text : scan.texts) {
    text.box = cv::Rect(text.box.tl() * reduction + area.tl(), text.box.size() * reduction);
    text.line_height *= reduction;
  }
  return scan;
}

Caption learn_caption(const Video& video, VideoReader& reader, const SteadyText& text, FrameRange limits,
                      const Task& task) {
  // Room for what the scan misses: punctuation, accents, a shadow, a plate.
  const cv::Rect box =
      expanded(text.box, {text.line_height + 4, text.line_height / 2 + 4}) & cv::Rect({}, video.size());
  Caption caption{.area = expanded(box, overlay_margin)};
  const int settling = (text.frames.last - text.complete_from) / 6;
  const std::vector<int> inner =
      spread_frames(video, {text.complete_from + settling, text.frames.last - settling}, caption_samples);
  std::map<int, cv::Mat3f> frames;
  for (const int frame : inner) frames.try_emplace(frame);
  for (int step = 1; step <= longest_fade; ++step) {
    for (const int frame : {text.frames.first - step, text.frames.last + step}) {
      if (limits.contains(frame)) frames.try_emplace(frame);
    }
  }
  for (auto& [frame, picture] : frames) picture = ycc_of(reader.read(frame, task.silent()), caption.area);
  std::vector<cv::Mat3f> steady;
  steady.reserve(inner.size());
  for (const int frame : inner) steady.push_back(frames.at(frame));
  const FrameStack stack(std::move(steady));

  const cv::Mat1b mask = extended_to(Mask::from_box(box).within(caption.area & cv::Rect({}, video.size())),
                                     caption.area, video.size());
  std::vector<cv::Mat3f> without;
  for (const auto& [frame, picture] : frames) {
    if (!text.frames.widened(1).contains(frame)) without.push_back(picture);
  }
  const std::optional<Overlay> overlay = learn_overlay(stack, mask, without, task);
  const auto lacks_it = [&](const cv::Mat3f& frame) { return edge_strength(frame, overlay->edges) < 0.4F; };
  caption.has_ink = overlay && (without.empty() || std::ranges::any_of(without, lacks_it));
  caption.overlay = caption.has_ink ? *overlay : Overlay{.hole = cover_of_steady_edges(stack, mask)};
  caption.frames = {end_of_fade(frames, caption.overlay, text.frames.first, -1),
                    end_of_fade(frames, caption.overlay, text.frames.last, 1)};
  return caption;
}

std::vector<int> unexplained_frames(const TextScan& scan, int first) {
  std::vector<float> rest(scan.edge_counts.begin(), scan.edge_counts.end());
  std::vector<float> sizes;
  for (const SteadyText& text : scan.texts) {
    sizes.push_back(static_cast<float>(text.edge_count));
    // An edge that ends apart from the others is not in the text's count.
    for (int frame = text.frames.first; frame <= text.frames.last; ++frame)
      rest[frame - first] -= 1.3F * sizes.back();
  }
  const float limit = 1.5F * std::max(quantile(rest, 0.6), 0.F) + 0.08F * quantile(sizes, 0.5);
  std::vector<int> frames;
  for (int index = 0; index < std::ssize(rest); ++index) {
    if (rest[index] > limit) frames.push_back(first + index);
  }
  return frames;
}

bool may_hold_captions(const FrameStack& stack, const cv::Mat1b& where) {
  cv::Mat1b always(stack.size(), 255);
  std::vector<cv::Mat2s> edges;
  for (const cv::Mat3f& frame : thinned(stack.frames, 12)) {
    edges.push_back(strong_edges_of(frame));
    always &= dilated(pixels_of(edges.back()), 1);
  }
  const cv::Mat1b changing(where & ~always);
  return std::ranges::any_of(edges, [&](const cv::Mat2s& frame) {
    const cv::Mat1b chosen(pixels_of(frame) & changing);
    return cv::countNonZero(chosen) > 0.03 * cv::countNonZero(where) || !text_lines(frame, chosen).empty();
  });
}

}  // namespace revisage
