#include "core/watermark/caption_scanner.h"

#include <map>

#include "core/watermark/mark_pattern.h"
#include "core/watermark/pixel_tools.h"
#include "core/watermark/text_lines.h"

namespace revisage {
namespace {

constexpr int fewest_edges = 60;
constexpr int longest_fade = 8;  // Frames.

bool is_edge(const cv::Vec2s& slope) {
  return (slope[0] | slope[1]) != 0;
}

bool face_alike(const cv::Vec2f& a, const cv::Vec2f& b) {
  const float along = a.dot(b);
  return along > 0 && along * along > 0.75F * a.dot(a) * b.dot(b);
}

/// A caption changes a small part of the frame, and a cut or a jolt of the camera most of it.
bool is_cut(const cv::Mat1b& before, const cv::Mat1b& after) {
  cv::Mat1b difference;
  cv::absdiff(before, after, difference);
  return cv::countNonZero(difference > 16) > 0.3 * static_cast<double>(difference.total());
}

bool has_moved_away(const cv::Mat1b& before, const cv::Mat1b& after, cv::Rect box, const cv::Mat1b& ended) {
  const cv::Rect area = expanded(box, box.height / 2 + 4) & cv::Rect({}, after.size());
  const MarkSighting sighting =
      MarkPattern(as_weights(before(box)), ended(box)).best_in(as_weights(after(area)));
  return sighting.score > 0.6F && sighting.origin + area.tl() != box.tl();
}

/// The lines of one caption, or the parts of one line that a fade ended at different times.
bool belong_together(const SteadyText& a, const SteadyText& b) {
  const int slack = std::min({longest_fade, a.frames.size() / 2, b.frames.size() / 2});
  return std::abs(a.frames.last - b.frames.last) <= slack &&
         std::abs(a.frames.first - b.frames.first) <= slack &&
         !(expanded(a.box, std::max(a.line_height, b.line_height)) & b.box).empty();
}

}  // namespace

int CaptionScanner::add(const cv::Mat1b& grey) {
  if (previous_.empty()) {
    anchors_ = cv::Mat2s::zeros(grey.size());
    starts_ = cv::Mat1i(grey.size(), next_frame_);
  } else if (is_cut(previous_, grey)) {
    cuts_.push_back(next_frame_);
  }
  const cv::Mat2s edges = strong_edges(grey);
  advance(edges, grey);
  return cv::countNonZero(pixels_of(edges));
}

std::vector<SteadyText> CaptionScanner::finish() {
  cuts_.push_back(next_frame_);
  if (!previous_.empty()) advance(cv::Mat2s::zeros(previous_.size()), previous_);
  std::ranges::stable_sort(found_, {}, [](const SteadyText& text) { return text.frames.first; });
  return std::move(found_);
}

void CaptionScanner::advance(const cv::Mat2s& edges, const cv::Mat1b& grey) {
  const auto has_changed = [](const cv::Vec2s& anchor, const cv::Vec2s& slope) -> uchar {
    return (is_edge(anchor) || is_edge(slope)) && !face_alike(anchor, slope) ? 255 : 0;
  };
  const cv::Mat1b changed = map_pixels(has_changed, anchors_, edges);
  const cv::Mat1b ended(changed & pixels_of(anchors_) & (starts_ <= next_frame_ - least_frames_));
  find_texts(ended, grey);
  edges.copyTo(anchors_, changed);
  starts_.setTo(next_frame_, changed);
  previous_ = grey;
  ++next_frame_;
}

void CaptionScanner::find_texts(cv::Mat1b ended, const cv::Mat1b& grey) {
  std::vector<cv::Point> pixels;
  cv::findNonZero(ended, pixels);
  if (pixels.size() < fewest_edges) return;
  const auto take_from = [&](const cv::Mat1b& chosen) {
    for (const cv::Rect& box : text_lines(anchors_, chosen)) {
      keep(text_at(box, chosen, grey));
      ended(box) = 0;
    }
  };
  // At a cut the scene's edges end too, but they did not begin when the caption's did.
  std::map<int, int> counts;
  for (const cv::Point pixel : pixels) ++counts[starts_(pixel)];
  for (int tried = 0; tried < 3 && !counts.empty(); ++tried) {
    const auto [start, count] = *std::ranges::max_element(counts, {}, &std::pair<const int, int>::second);
    if (count < fewest_edges) break;
    take_from(ended & (starts_ >= start - 1) & (starts_ <= start + 1));
    counts.erase(counts.lower_bound(start - 1), counts.upper_bound(start + 1));
  }
  if (cv::countNonZero(ended) >= fewest_edges) take_from(ended.clone());
}

SteadyText CaptionScanner::text_at(cv::Rect box, const cv::Mat1b& ended, const cv::Mat1b& grey) const {
  std::vector<float> starts;
  for_each_pixel(box.size(), [&](cv::Point pixel) {
    if (ended(pixel + box.tl()) != 0) starts.push_back(static_cast<float>(starts_(pixel + box.tl())));
  });
  const auto start_by = [&](double share) { return static_cast<int>(quantile(starts, share)); };
  SteadyText text{.frames = {start_by(0.2), next_frame_ - 1},
                  .complete_from = start_by(0.8),
                  .box = box,
                  .line_height = box.height,
                  .edge_count = static_cast<int>(starts.size())};
  const bool came = start_by(0.7) - text.frames.first <= 3 && !is_near_cut(text.frames.first);
  const bool went =
      !is_near_cut(next_frame_) && 4 * text.edge_count > cv::countNonZero(pixels_of(anchors_(box)));
  text.switched = (came || went) && !has_moved_away(previous_, grey, box, ended);
  return text;
}

bool CaptionScanner::is_near_cut(int frame) const {
  const auto next = std::ranges::lower_bound(cuts_, frame - 1);
  return next != cuts_.end() && *next <= frame + 1;
}

void CaptionScanner::keep(const SteadyText& text) {
  for (auto other = found_.rbegin(); other != found_.rend() && other - found_.rbegin() < 50; ++other) {
    if (!belong_together(*other, text)) continue;
    other->frames = {std::min(other->frames.first, text.frames.first), text.frames.last};
    other->complete_from = std::max(other->complete_from, text.complete_from);
    other->box |= text.box;
    other->line_height = std::max(other->line_height, text.line_height);
    other->edge_count += text.edge_count;
    other->switched = other->switched || text.switched;
    return;
  }
  found_.push_back(text);
}

}  // namespace revisage
