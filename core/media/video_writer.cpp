#include "core/media/video_writer.h"

#include <algorithm>
#include <format>
#include <set>
#include <utility>

#include "core/media/checkpoints.h"
#include "core/media/export_details.h"
#include "core/media/quality_match.h"

namespace revisage {
namespace {

/// From the first frame that is encoded to the last.
FrameRange encoded_span(const ExportPlan& plan) {
  FrameRange span;
  for (const Segment& segment : plan.segments) {
    if (!segment.copied) span = {span.empty() ? segment.frames.first : span.first, segment.frames.last};
  }
  return span;
}

VideoRecipe tuned_recipe(const ExportPlan& plan, const Task& task) {
  VideoRecipe recipe = plan.details->recipe;
  const FrameRange span = encoded_span(plan);
  if (!span.empty()) recipe.quality = matching_quality(plan.video, recipe, span, task);
  return recipe;
}

Hash key_of(Hash key, const ExportPlan& plan, const VideoRecipe& recipe, const AVCodecContext& encoder) {
  key.add(plan.video->fingerprint()).add(plan.settings.patch_only).add(avcodec_version());
  key.add(recipe.encoder->id)
      .add(recipe.model->format)
      .add(recipe.lossless)
      .add(recipe.quality)
      .add(recipe.effort);
  key.add(recipe.keyframe_interval).add(recipe.reorder_limit).add(recipe.profile);
  return key.add_bytes(std::as_bytes(libav::extradata_of(encoder)));
}

void extend(std::vector<FrameRange>& ranges, FrameRange more) {
  if (!ranges.empty() && ranges.back().last + 1 == more.first) {
    ranges.back().last = more.last;
  } else {
    ranges.push_back(more);
  }
}

std::string damage_note(const Video& video, FrameRange frames) {
  const double seconds = video.time_of(frames.first);
  const int minutes = static_cast<int>(seconds / 60);
  const std::string which = frames.size() == 1 ? std::format("frame {}", frames.first)
                                               : std::format("frames {} to {}", frames.first, frames.last);
  return std::format("the source is damaged at {}:{:06.3f} ({}); this was concealed", minutes,
                     seconds - 60 * minutes, which);
}

}  // namespace

class VideoWriter::State {
 public:
  State(ExportPlan plan, const std::filesystem::path& cache_folder, Hash content, const Task& task)
      : plan_(std::move(plan)),
        recipe_(tuned_recipe(plan_, task)),
        encoder_(std::in_place, recipe_, plan_.settings.output),
        checkpoints_(cache_folder, plan_.settings.output,
                     key_of(content, plan_, recipe_, encoder_->context())) {
    open_destination();
    checkpoints_.note_temporary(destination_->temporary());
    for (const Segment& segment : plan_.segments) {
      task.throw_if_stopped();
      if (!segment.copied && checkpoints_.has(segment.frames)) finished_.insert(segment.frames.first);
    }
  }

  std::vector<FrameRange> frames_needed() const {
    std::vector<FrameRange> ranges;
    for (const Segment& segment : plan_.segments) {
      if (!segment.copied && !finished_.contains(segment.frames.first)) extend(ranges, segment.frames);
    }
    return ranges;
  }

  ExportReport write(const std::function<VideoFrame()>& next_frame, const Task& task) {
    for (const FrameRange frames : frames_needed()) total_ += frames.size();
    auto run = plan_.details->copied_runs.begin();
    for (const Segment& segment : plan_.segments) {
      starts_segment_ = true;
      if (segment.copied) {
        copy(*run++, task);
      } else if (finished_.contains(segment.frames.first)) {
        replay(segment.frames, task);
      } else {
        encode(segment.frames, next_frame, task);
      }
    }
    try {
      destination_->finish(task);
    } catch (const CheckFailure&) {
      checkpoints_.remove_all();
      throw;
    }
    task.throw_if_stopped();
    check_destination(plan_);
    destination_->commit();
    checkpoints_.remove_all();
    return final_report();
  }

 private:
  void open_destination() {
    const AVCodecContext& codec = encoder_->context();
    const Video::Source& source = plan_.video->source();
    if (plan_.details->container.is_picture()) {
      destination_ = open_pictures(plan_);
    } else if (plan_.copied_frames() > 0) {
      splicer_.emplace(source, codec, plan_.details->container);
      destination_ = open_movie(plan_, *splicer_->stream_parameters(), reorder_depth(source.index));
    } else {
      destination_ = open_movie(plan_, *libav::parameters_of(codec), codec.has_b_frames);
    }
  }

  void copy(const CopiedRun& run, const Task& task) {
    const Video::Source& source = plan_.video->source();
    if (!source_packets_) source_packets_.emplace(source);
    source_packets_->seek(run.first_packet);
    const libav::Packet packet = libav::make_packet();
    for (int i = 0; i < run.frames.size() && source_packets_->read(*packet); ++i) {
      task.throw_if_stopped();
      packet->pts = source.index.packets[run.first_packet + i].frame;
      splicer_->adapt_copied(*packet, std::exchange(starts_segment_, false));
      destination_->write(*packet);
    }
    report_.copied_frames += run.frames.size();
  }

  void replay(FrameRange frames, const Task& task) {
    checkpoints_.replay(frames, [&](AVPacket& packet) {
      task.throw_if_stopped();
      if ((packet.flags & AV_PKT_FLAG_CORRUPT) != 0) damaged_.insert(static_cast<int>(packet.pts));
      write_encoded(packet);
    });
    report_.resumed_frames += frames.size();
  }

  void encode(FrameRange frames, const std::function<VideoFrame()>& next_frame, const Task& task) {
    if (!encoder_) encoder_.emplace(recipe_, plan_.settings.output);
    if (frames.last != plan_.frames.last) checkpoints_.begin(frames, bytes_to_come());
    const PacketSink sink = [&](AVPacket& packet) {
      task.throw_if_stopped();
      // So that a resumed export can still report the damage.
      if (damaged_.contains(static_cast<int>(packet.pts))) packet.flags |= AV_PKT_FLAG_CORRUPT;
      encoded_bytes_ += packet.size;
      checkpoints_.add(packet);
      write_encoded(packet);
    };
    for (int number = frames.first; number <= frames.last; ++number) {
      const VideoFrame frame = next_frame();
      if (frame.damaged()) damaged_.insert(number);
      encoder_->add(frame, number, sink);
      task.report({"Exporting", ++report_.encoded_frames, total_});
    }
    encoder_->finish(sink);
    encoder_.reset();
    checkpoints_.end();
  }

  std::uintmax_t bytes_to_come() const {
    return encoded_bytes_ / std::max(report_.encoded_frames, 1) * (total_ - report_.encoded_frames);
  }

  void write_encoded(AVPacket& packet) {
    if (splicer_) splicer_->adapt_encoded(packet, std::exchange(starts_segment_, false));
    destination_->write(packet);
  }

  ExportReport final_report() {
    for (const StreamFate& stream : plan_.streams) {
      if (stream.is_surprise) report_.notes.push_back(stream.stream + ": " + stream.fate);
    }
    for (const int frame : damaged_) extend(report_.damaged, {frame, frame});
    for (const FrameRange frames : report_.damaged)
      report_.notes.push_back(damage_note(*plan_.video, frames));
    return report_;
  }

  ExportPlan plan_;
  VideoRecipe recipe_;
  std::optional<VideoEncoder> encoder_;
  Checkpoints checkpoints_;
  std::optional<Splicer> splicer_;
  std::optional<PacketReader> source_packets_;
  std::unique_ptr<Destination> destination_;
  std::set<int> finished_;  ///< The first frames of the segments that an earlier attempt left.
  std::set<int> damaged_;
  bool starts_segment_ = false;
  int total_ = 0;  ///< Of the frames that this attempt has to encode.
  std::uintmax_t encoded_bytes_ = 0;
  ExportReport report_;
};

VideoWriter::VideoWriter(ExportPlan plan, const std::filesystem::path& cache_folder, Hash content,
                         const Task& task)
    : state_(std::make_unique<State>(std::move(plan), cache_folder, content, task)) {}

VideoWriter::~VideoWriter() = default;

std::vector<FrameRange> VideoWriter::frames_needed() const {
  return state_->frames_needed();
}

ExportReport VideoWriter::write(const std::function<VideoFrame()>& next_frame, const Task& task) {
  return state_->write(next_frame, task);
}

void write_patched(const std::shared_ptr<const Video>& video, const ExportSettings& settings,
                   const std::function<Patch(int frame, const VideoFrame& source)>& patch_for,
                   const Task& task) {
  VideoWriter writer(plan_output(video, settings, [](int /*frame*/) { return true; }, task), {}, {}, task);
  VideoReader reader(video);
  int frame = settings.trim ? settings.trim->first : 0;
  const auto next_frame = [&] {
    const VideoFrame source = reader.read(frame, task);
    const Patch patch = patch_for(frame++, source);
    return source.patched({&patch, 1});
  };
  writer.write(next_frame, task);
}

}  // namespace revisage
