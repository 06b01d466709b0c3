#include "core/pipeline/overlay_search.h"

#include <opencv2/imgproc.hpp>

#include "core/pipeline/overlay_captions.h"
#include "core/pipeline/overlay_samples.h"
#include "core/watermark/logo_search.h"
#include "core/watermark/pixel_tools.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

constexpr int search_side = 1000;
constexpr int search_samples = 20;
constexpr double shortest_caption = 0.2;  // Seconds.

std::vector<OverlayProposal> propose_logos(const Video& video, VideoReader& reader, const Task& task) {
  const int reduction = reduction_to(video.size(), search_side);
  const FrameRange all = video.all_frames();
  const std::vector<int> samples = spread_frames(video, all, search_samples);
  std::vector<cv::Mat3f> frames;
  for (const int frame : samples) {
    task.report({"Looking for logos", static_cast<int>(frames.size()), static_cast<int>(samples.size())});
    cv::Mat3f picture;
    reader.read(frame, task.silent()).picture(video.size() / reduction).convertTo(picture, CV_32F, 1.0 / 255);
    frames.push_back(to_ycc(picture));
  }
  std::vector<OverlayProposal> proposals;
  for (const cv::Rect& found : find_logos(FrameStack(std::move(frames)), task)) {
    const cv::Rect box = expanded({found.tl() * reduction, found.size() * reduction}, reduction - 1);
    proposals.push_back({.holds = {{all, Mask::from_box(box & cv::Rect({}, video.size()))}},
                         .shown_frame = samples[samples.size() / 2]});
  }
  return proposals;
}

bool is_same_row(cv::Rect a, cv::Rect b) {
  return 2 * (std::min(a.br().y, b.br().y) - std::max(a.y, b.y)) > std::min(a.height, b.height);
}

/// Writing that lasts from cut to cut is a sign in the scene, unless captions come and go in that row.
std::vector<SteadyText> likely_captions(const std::vector<SteadyText>& texts,
                                        const std::vector<OverlayProposal>& logos) {
  std::vector<SteadyText> switched;
  std::ranges::copy_if(texts, std::back_inserter(switched), &SteadyText::switched);
  switched = thinned(switched, 200);
  std::vector<SteadyText> likely;
  std::ranges::copy_if(texts, std::back_inserter(likely), [&](const SteadyText& text) {
    const auto is_logo = [&](const OverlayProposal& logo) {
      return (logo.holds[0].mask.bounds & text.box).area() > 0.7 * text.box.area();
    };
    const auto is_alike = [&](const SteadyText& other) {
      return is_same_row(text.box, other.box) &&
             std::abs(text.line_height - other.line_height) < 0.35 * other.line_height;
    };
    return std::ranges::none_of(logos, is_logo) && (text.switched || std::ranges::any_of(switched, is_alike));
  });
  return likely;
}

/// The mask leaves some room, in which the overlay stage sees for itself where the glyphs end.
Mask mask_of(const Caption& caption, cv::Size frame) {
  cv::Mat1b pixels = dilated(caption.overlay.hole, 2);
  if (!caption.overlay.matte.empty())
    pixels(cv::boundingRect(caption.overlay.matte.support() | pixels)) = 255;
  const cv::Rect inside = caption.area & cv::Rect({}, frame);
  return Mask::from_image(pixels(inside - caption.area.tl()), inside.tl());
}

/// Adds the caption to the first proposal that has others in its row and none at its time.
void file_caption(HeldMask hold, std::vector<OverlayProposal>& proposals) {
  for (OverlayProposal& proposal : proposals) {
    const HeldMask& last = proposal.holds.back();
    if (proposal.kind != OverlayProposal::Kind::captions || last.frames.last >= hold.frames.first ||
        !is_same_row(expanded(last.mask.bounds, last.mask.bounds.height), hold.mask.bounds)) {
      continue;
    }
    proposal.holds.push_back(std::move(hold));
    return;
  }
  const int middle = (hold.frames.first + hold.frames.last) / 2;
  proposals.push_back(
      {.kind = OverlayProposal::Kind::captions, .holds = {std::move(hold)}, .shown_frame = middle});
}

void propose_captions(const Video& video, VideoReader& reader, std::vector<OverlayProposal>& proposals,
                      const Task& task) {
  const FrameRange all = video.all_frames();
  const int least_frames = std::clamp(cvRound(shortest_caption * video.average_frame_rate()), 3, 30);
  const TextScan scan = scan_for_text(video, reader, all, {{}, video.size()}, least_frames, task);
  const std::vector<SteadyText> texts = likely_captions(scan.texts, proposals);
  for (int index = 0; index < std::ssize(texts); ++index) {
    task.report({"Tracing captions", index, static_cast<int>(texts.size())});
    const Caption caption = learn_caption(video, reader, texts[index], all, task);
    if (caption.has_ink) file_caption({caption.frames, mask_of(caption, video.size())}, proposals);
  }
}

cv::Mat3b thumbnail_of(const VideoFrame& frame, cv::Rect subject) {
  const cv::Rect area = expanded(subject, subject.height / 4 + 4) & cv::Rect({}, frame.size());
  const double scale = std::min({240.0 / area.width, 120.0 / area.height, 2.0});
  cv::Mat picture;
  cv::resize(frame.picture(frame.size())(area), picture,
             {std::max(cvFloor(area.width * scale), 1), std::max(cvFloor(area.height * scale), 1)}, 0, 0,
             cv::INTER_AREA);
  return picture;
}

}  // namespace

std::vector<OverlayProposal> find_overlays(const std::shared_ptr<const Video>& video, const Task& task) {
  VideoReader reader(video);
  std::vector<OverlayProposal> proposals = propose_logos(*video, reader, task);
  propose_captions(*video, reader, proposals, task);
  for (OverlayProposal& proposal : proposals) {
    proposal.thumbnail =
        thumbnail_of(reader.read(proposal.shown_frame, task.silent()), proposal.holds[0].mask.bounds);
  }
  return proposals;
}

}  // namespace revisage
