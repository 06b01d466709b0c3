#include <algorithm>
#include <format>

#include "core/media/export_details.h"
#include "core/media/video_writer.h"

namespace revisage {
namespace {

void require(bool holds, const ExportPlan& plan, const std::string& otherwise) {
  if (!holds)
    throw CheckFailure(plan.settings.output, "was not written, as it failed its check: " + otherwise);
}

void check_times(const ExportPlan& plan, const Video& output) {
  const Video& source = *plan.video;
  const int count = plan.frames.size();
  const auto error_at = [&](int frame) {
    return std::abs(output.time_of(frame) - source.time_of(plan.frames.first + frame) +
                    source.time_of(plan.frames.first));
  };
  constexpr double rounding = 0.0021;
  // Some containers do not stamp every frame, and some do not say how long the last one lasts.
  const double frame_length =
      std::max({source.time_of(plan.frames.last + 1) - source.time_of(plan.frames.last),
                output.time_of(count) - output.time_of(count - 1), 1 / source.average_frame_rate()});
  const double allowed = output.source().index.ordered_by_decoding ? frame_length : rounding;
  for (int frame = 0; frame < count; ++frame) {
    require(error_at(frame) <= allowed, plan, std::format("frame {} is not at its time", frame));
  }
  require(error_at(count) <= frame_length + allowed, plan, "its duration differs");
}

void check_streams(const ExportPlan& plan, const Video& output, std::vector<AVCodecID> codecs) {
  for (const AVStream* stream : libav::streams_of(output.source().details.context())) {
    const auto found = std::ranges::find(codecs, stream->codecpar->codec_id);
    if (stream != &output.source().stream() && found != codecs.end()) codecs.erase(found);
  }
  if (!codecs.empty())
    require(false, plan, std::format("its {} stream is missing", avcodec_get_name(codecs[0])));
  require(output.source().stream().codecpar->codec_id == plan.details->recipe.encoder->id, plan,
          "its codec differs");
}

/// Decodes through each join as a player would. Copied frames must come out exactly as in the source.
void check_joins(const ExportPlan& plan, const std::shared_ptr<const Video>& output, const Task& task) {
  constexpr int reach = 3;
  VideoReader written(output);
  VideoReader source(plan.video);
  int checked = -1;
  for (std::size_t i = 1; i < plan.segments.size(); ++i) {
    const Segment& before = plan.segments[i - 1];
    const Segment& after = plan.segments[i];
    if (!before.copied && !after.copied) continue;
    task.report({"Checking", static_cast<int>(i), static_cast<int>(plan.segments.size())});
    const int join = after.frames.first;
    const int last = std::min(join + reach, after.frames.last);
    for (int frame = std::max({join - reach, before.frames.first, checked + 1}); frame <= last;
         checked = frame++) {
      const VideoFrame picture = written.read(frame - plan.frames.first, task);
      // Before a join the decoder has only been given the source's own packets, so there is no need to
      // decode those twice.
      const bool intact =
          frame >= join && after.copied ? picture.has_same_samples(source.read(frame, task)) : true;
      require(intact && !picture.damaged(), plan, std::format("the join at frame {} does not decode", join));
    }
  }
}

}  // namespace

void check_output(const ExportPlan& plan, const std::filesystem::path& file, std::vector<AVCodecID> codecs,
                  const Task& task) {
  task.report({"Checking", 0, 1});
  std::shared_ptr<const Video> output;
  try {
    output = Video::open(file, task.silent());
  } catch (const Error&) {
    require(false, plan, "it cannot be read back");
  }
  require(output->frame_count() == plan.frames.size(), plan,
          std::format("it has {} frames, not {}", output->frame_count(), plan.frames.size()));
  require(output->size() == plan.video->size(), plan, "its size or orientation differs");
  check_streams(plan, *output, std::move(codecs));
  if (plan.details->container.is_picture()) return;
  check_times(plan, *output);
  if (plan.copied_frames() > 0) check_joins(plan, output, task);
}

}  // namespace revisage
