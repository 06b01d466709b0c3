#include <algorithm>
#include <array>
#include <map>
#include <utility>

extern "C" {
#include <libavutil/timecode.h>
}

#include "core/base/atomic_file.h"
#include "core/media/export_details.h"
#include "core/media/output_file.h"

namespace revisage {
namespace {

void copy_chapters(AVFormatContext& to, const AVFormatContext& from, const TimeWindow& window) {
  for (const AVChapter* chapter : std::span(from.chapters, from.nb_chapters)) {
    const std::int64_t origin = window.origin_in(chapter->time_base);
    const std::int64_t start = std::max(chapter->start, origin);
    const std::int64_t end = std::min(chapter->end, window.end_in(chapter->time_base));
    if (end < start || (end == start && chapter->end > chapter->start)) continue;
    auto* copy = static_cast<AVChapter*>(libav::allocated(av_mallocz(sizeof(AVChapter))));
    *copy = {chapter->id, chapter->time_base, start - origin, end - origin, nullptr};
    copy_tags(copy->metadata, chapter->metadata);
    int count = static_cast<int>(to.nb_chapters);
    av_dynarray_add(static_cast<void*>(&to.chapters), &count, copy);
    to.nb_chapters = count;
  }
}

/// Moves a timecode tag on to the first frame that is exported.
void advance_timecode(AVDictionary*& tags, AVRational rate, int frames) {
  const std::string start = libav::tag(tags, "timecode");
  AVTimecode timecode;
  if (frames == 0 || start.empty() ||
      av_timecode_init_from_string(&timecode, rate, start.c_str(), nullptr) < 0)
    return;
  std::array<char, AV_TIMECODE_STR_SIZE> text{};
  av_dict_set(&tags, "timecode", av_timecode_make_string(&timecode, text.data(), frames), 0);
}

/// The streams of an export in their container. The other tracks are carried along as the video advances.
class Movie {
 public:
  Movie(const ExportPlan& plan, const AVCodecParameters& video, const std::filesystem::path& path)
      : plan_(plan),
        source_(plan.video->source()),
        details_(*plan.details),
        file_(details_.container, plan.settings.output) {
    for (const AVStream* stream : libav::streams_of(source_.details.context())) {
      const auto choice = std::ranges::find(details_.tracks, stream->index, &TrackChoice::stream);
      if (stream == &source_.stream()) add_video(video);
      if (choice != details_.tracks.end()) add_track(*stream, *choice);
    }
    copy_tags(file_.context().metadata, source_.details.context().metadata);
    advance_timecode(file_.context().metadata, details_.recipe.rate, plan.frames.first);
    if (!plan.settings.patch_only) copy_chapters(file_.context(), source_.details.context(), details_.window);
    if (!path.empty() && !tracks_.empty()) open_tracks();
    // The header has to say how much sound before time 0 is only a run-up, so that is read first.
    carry_until(details_.window.origin + AV_TIME_BASE, {});
    file_.begin(path);
  }

  /// Throws if the container's clock is too coarse for the frames' times.
  void check_clock() const {
    const AVRational own = source_.stream().time_base;
    const AVRational clock = file_.context().streams[video_]->time_base;
    for (int frame = plan_.frames.first; frame <= plan_.frames.last; ++frame) {
      const double kept = static_cast<double>(av_rescale_q(time_of(frame), own, clock)) * av_q2d(clock);
      if (std::abs(kept - static_cast<double>(time_of(frame)) * av_q2d(own)) > 0.00101) {
        throw Error(plan_.settings.output,
                    "that kind of file cannot hold uneven frame times; use .mp4 or .mkv");
      }
    }
  }

  void write_video(AVPacket& packet, int reordering) {
    const int frame = static_cast<int>(packet.pts);
    packet.pts = time_of(frame);
    packet.duration = time_of(frame + 1) - packet.pts;
    // Decoding keeps the rhythm of showing, a fixed number of frames ahead, so it runs on across joins.
    packet.dts = time_of(plan_.frames.first + written_++ - reordering);
    const AVRational time_base = source_.stream().time_base;
    carry_until(av_rescale_q(packet.dts, time_base, AV_TIME_BASE_Q) + details_.window.origin, {});
    file_.write(packet, video_, time_base);
  }

  /// Returns the codecs of the sound and subtitle streams that were written to.
  std::vector<AVCodecID> finish(const Task& task) {
    // Tracks are interleaved only roughly, so reading goes on a little past the end.
    const std::optional<std::int64_t> end = details_.window.end;
    carry_until(end ? *end + 10 * std::int64_t{AV_TIME_BASE} : std::numeric_limits<std::int64_t>::max(),
                task);
    std::vector<AVCodecID> codecs;
    for (auto& [index, track] : tracks_) {
      carry(track, nullptr);
      const AVCodecParameters& codec = *file_.context().streams[track.output]->codecpar;
      if (track.written && codec.codec_type != AVMEDIA_TYPE_DATA) codecs.push_back(codec.codec_id);
    }
    file_.finish();
    return codecs;
  }

 private:
  struct Track {
    std::unique_ptr<Carrier> carrier;
    int output = 0;
    bool written = false;
  };

  /// On the output's clock, in the source's time base. Before the first frame, its duration repeats.
  std::int64_t time_of(int frame) const {
    const std::vector<std::int64_t>& times = source_.index.times;
    const int first = plan_.frames.first;
    const std::int64_t time =
        frame >= first ? times[frame] : times[first] - (first - frame) * (times[first + 1] - times[first]);
    return time - details_.window.origin_in(source_.stream().time_base);
  }

  void add_video(const AVCodecParameters& video) {
    const AVStream& original = source_.stream();
    const VideoRecipe& recipe = details_.recipe;
    const bool counts_frames = details_.container.is("avi") && !source_.details.is_format("avi");
    AVStream& stream =
        file_.add_stream(video, counts_frames ? av_inv_q(recipe.rate) : original.time_base, original);
    video_ = stream.index;
    stream.avg_frame_rate = recipe.rate;
    stream.sample_aspect_ratio = stream.codecpar->sample_aspect_ratio = recipe.model->sample_aspect_ratio;
    advance_timecode(stream.metadata, recipe.rate, plan_.frames.first);
    // Apple's players take HEVC only under this tag.
    if (video.codec_id == AV_CODEC_ID_HEVC && details_.container.is("mp4,mov") &&
        plan_.copied_frames() == 0) {
      stream.codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    } else if (plan_.copied_frames() > 0 && details_.container.is("mp4,mov") &&
               source_.details.is_format("mov")) {
      stream.codecpar->codec_tag = original.codecpar->codec_tag;
    }
    const AVCodecParameters& own = *original.codecpar;
    const auto* crop =
        av_packet_side_data_get(own.coded_side_data, own.nb_coded_side_data, AV_PKT_DATA_FRAME_CROPPING);
    if (crop && recipe.baked_turn == Orientation()) {
      const AVPacketSideData* copy = libav::allocated(
          av_packet_side_data_new(&stream.codecpar->coded_side_data, &stream.codecpar->nb_coded_side_data,
                                  crop->type, crop->size, 0));
      std::copy_n(crop->data, crop->size, copy->data);
    }
  }

  void add_track(const AVStream& original, const TrackChoice& choice) {
    Track track{make_carrier({original, choice, details_.window, details_.container, plan_.settings.output})};
    track.output = file_.add_stream(*track.carrier->parameters(), track.carrier->time_base(), original).index;
    tracks_.emplace(original.index, std::move(track));
  }

  void open_tracks() {
    input_.emplace(source_.location, Demuxer::Purpose::streams);
    input_->mend_clock();
    // Elsewhere skipping the video saves nothing, and its packets say how far the file has been read.
    if (!input_->is_format("mov")) return;
    for (AVStream* stream : libav::streams_of(input_->context())) {
      if (!tracks_.contains(stream->index)) stream->discard = AVDISCARD_ALL;
    }
  }

  /// `limit` is in microseconds on the source's clock.
  void carry_until(std::int64_t limit, const Task& task) {
    while (input_ && reached_ <= limit) {
      task.throw_if_stopped();
      if (!input_->read(*packet_)) return input_.reset();
      const AVStream& stream = input_->stream(packet_->stream_index);
      if (packet_->dts != AV_NOPTS_VALUE && !is_cover_art(stream)) {
        reached_ = av_rescale_q(packet_->dts, stream.time_base, AV_TIME_BASE_Q);
      }
      if (const auto track = tracks_.find(stream.index); track != tracks_.end())
        carry(track->second, packet_.get());
    }
  }

  void carry(Track& track, AVPacket* given) {
    const AVRational time_base = track.carrier->time_base();
    const bool timeless = is_cover_art(*file_.context().streams[track.output]);
    track.carrier->carry(given, [&](AVPacket& packet) {
      for (std::int64_t* time : {&packet.pts, &packet.dts}) {
        if (*time != AV_NOPTS_VALUE) *time -= details_.window.origin_in(time_base);
        if (timeless) *time = 0;
      }
      if (!std::exchange(track.written, true)) file_.declare_run_up(track.output, packet, time_base);
      file_.write(packet, track.output, time_base);
    });
  }

  const ExportPlan& plan_;
  const Video::Source& source_;
  const ExportPlan::Details& details_;
  OutputFile file_;
  int video_ = 0;
  int written_ = 0;
  std::map<int, Track> tracks_;  ///< By the source's stream index.
  std::optional<Demuxer> input_;
  libav::Packet packet_ = libav::make_packet();
  std::int64_t reached_ = std::numeric_limits<std::int64_t>::min();
};

class MovieDestination : public Destination {
 public:
  MovieDestination(const ExportPlan& plan, const AVCodecParameters& video, int reordering)
      : plan_(plan),
        file_(plan.settings.output),
        movie_(plan, video, file_.temporary()),
        reordering_(reordering) {}

  void write(AVPacket& packet) override { movie_.write_video(packet, reordering_); }
  void finish(const Task& task) override { check_output(plan_, temporary(), movie_.finish(task), task); }
  void commit() override { file_.commit(); }
  const std::filesystem::path& temporary() const override { return file_.temporary(); }

 private:
  const ExportPlan& plan_;
  AtomicFile file_;
  Movie movie_;
  int reordering_;
};

}  // namespace

std::unique_ptr<Destination> open_movie(const ExportPlan& plan, const AVCodecParameters& video,
                                        int reordering) {
  return std::make_unique<MovieDestination>(plan, video, reordering);
}

void try_movie(const ExportPlan& plan, const AVCodecParameters& video) {
  Movie(plan, video, {}).check_clock();
}

}  // namespace revisage
