#include "core/media/export_plan.h"

#include <algorithm>
#include <array>
#include <format>

#include "core/base/paths.h"
#include "core/media/export_details.h"
#include "core/media/samples.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

FrameRange exported_frames(const Video& video, const ExportSettings& settings) {
  const FrameRange all = video.all_frames();
  const FrameRange frames = settings.trim.value_or(all);
  if (frames.empty() || frames.intersected(all) != frames) {
    throw Error(video.path(), std::format("cannot be trimmed to {}:{}; its frames are 0:{}", frames.first,
                                          frames.last, all.last));
  }
  return frames;
}

std::optional<ImageSequence> output_sequence(const Video& video, const ExportSettings& settings,
                                             FrameRange frames) {
  if (!is_picture_name(settings.output) || video.is_still()) return std::nullopt;
  std::optional<ImageSequence> sequence = ImageSequence::from_pattern(settings.output);
  if (!sequence && frames.size() > 1) {
    throw Error(settings.output,
                std::format("one picture cannot hold {} frames; put %05d in its name", frames.size()));
  }
  const std::optional<ImageSequence>& own = video.source().location.sequence;
  if (sequence && own) sequence->first_number = own->first_number;
  return sequence;
}

TimeWindow time_window(const Video::Source& source, FrameRange frames, const Container& container) {
  const auto time_of = [&](int frame) {
    return av_rescale_q(source.index.times[frame], source.stream().time_base, AV_TIME_BASE_Q);
  };
  TimeWindow window{time_of(frames.first)};
  if (frames.last + 1 < source.index.frame_count()) window.end = time_of(frames.last + 1);
  // Sound may start before the picture. What lies before 0 is only there to prime its decoder.
  const std::int64_t start = source.details.context().start_time;
  if (frames.first == 0 && start != AV_NOPTS_VALUE && !container.is("avi")) {
    window.origin = std::min(window.origin, std::max<std::int64_t>(start, 0));
  }
  return window;
}

bool wants_copying(const ExportSettings& s) {
  return s.allow_copying && s.codec == VideoCodec::as_source && !s.lossless && !s.smaller && !s.crf &&
         s.preset.empty() && !s.patch_only;
}

std::vector<Segment> segments_of(FrameRange frames, const std::vector<CopiedRun>& runs, int longest) {
  std::vector<Segment> segments;
  int next = frames.first;
  const auto encode_until = [&](int end) {
    // Equal parts, so that no keyframe is spent on a short remainder.
    for (int parts = (end - next + longest - 1) / longest; parts > 0; --parts) {
      const int length = (end - next) / parts;
      segments.push_back({{next, next + length - 1}, false});
      next += length;
    }
  };
  for (const CopiedRun& run : runs) {
    encode_until(run.frames.first);
    segments.push_back({run.frames, true});
    next = run.frames.last + 1;
  }
  encode_until(frames.last + 1);
  return segments;
}

StreamFate video_fate(const ExportPlan& plan) {
  const VideoRecipe& recipe = plan.details->recipe;
  const int encoded = plan.frames.size() - plan.copied_frames();
  std::string fate = std::format("{} {} encoded {}as {}", encoded, encoded == 1 ? "frame" : "frames",
                                 recipe.lossless ? "losslessly " : "", avcodec_get_name(recipe.encoder->id));
  if (plan.copied_frames() > 0) fate += std::format(", {} copied", plan.copied_frames());
  for (const std::string& change : recipe.changes) fate += "; " + change;
  return {std::format("Video ({})", plan.video->format_name()), fate, !recipe.changes.empty()};
}

}  // namespace

void check_destination(const ExportPlan& plan) {
  const fs::path& output = plan.settings.output;
  const std::optional<ImageSequence>& sequence = plan.details->sequence;
  std::error_code ignored;
  fs::path folder = fs::absolute(output).parent_path();
  if (sequence && !fs::exists(folder, ignored)) folder = folder.parent_path();
  if (!fs::is_directory(folder, ignored)) throw Error(output, "its folder does not exist");

  const std::optional<ImageSequence>& own = plan.video->source().location.sequence;
  for (int frame = plan.frames.first; frame <= (sequence ? plan.frames.last : plan.frames.first); ++frame) {
    const fs::path file = sequence ? sequence->file(frame) : output;
    check_replaceable(file, plan.settings.overwrite, std::array{own ? own->file(frame) : plan.video->path()});
  }
  if (!sequence) plan.video->check_spared_by(output);
}

int ExportPlan::copied_frames() const {
  int count = 0;
  for (const Segment& segment : segments) count += segment.copied ? segment.frames.size() : 0;
  return count;
}

ExportPlan plan_output(std::shared_ptr<const Video> video, const ExportSettings& settings,
                       const std::function<bool(int)>& touched, const Task& task) {
  const Video::Source& source = video->source();
  const FrameRange frames = exported_frames(*video, settings);
  const Container& container = container_for(settings.output);
  const auto details =
      std::make_shared<ExportPlan::Details>(container, output_sequence(*video, settings, frames));
  ExportPlan plan{.video = std::move(video), .settings = settings, .frames = frames, .details = details};
  check_destination(plan);

  details->recipe = choose_recipe(source, settings, container);
  details->window = time_window(source, frames, container);
  TrackChoices tracks = choose_tracks(source, settings, container);
  details->tracks = std::move(tracks.kept);
  if (wants_copying(settings) && can_splice(source, details->recipe, container)) {
    details->copied_runs = find_copied_runs(source, frames, touched, task);
    if (!details->copied_runs.empty()) fit_for_splicing(details->recipe, source);
  }
  plan.segments = segments_of(frames, details->copied_runs, std::max(settings.segment_frames, 1));
  plan.streams = std::move(tracks.fates);
  plan.streams.insert(plan.streams.begin(), video_fate(plan));

  const VideoEncoder encoder(details->recipe, settings.output);
  if (!container.is_picture()) try_movie(plan, *libav::parameters_of(encoder.context()));
  return plan;
}

}  // namespace revisage
