#include <algorithm>
#include <format>

#include "core/media/frame_model.h"
#include "core/media/samples.h"
#include "core/media/video.h"
#include "core/media/video_decoder.h"
#include "core/media/video_source.h"

namespace revisage {
namespace {

constexpr int most_threads = 3;  // A job has several readers, and each thread holds pictures.

}  // namespace

/// Packets go to the decoder with their frame number as their pts, so a picture says which frame it is
/// however odd the file's timestamps are, and one that never comes out is noticed.
class VideoReader::State {
 public:
  explicit State(std::shared_ptr<const Video> video)
      : video_(std::move(video)),
        source_(video_->source()),
        packets_(source_),
        decoder_(source_.stream(), video_->path(), std::min(libav::codec_threads(), most_threads)) {}

  VideoFrame read(int frame, const Task& task) {
    if (frame < 0 || frame >= video_->frame_count()) {
      throw Error(video_->path(),
                  std::format("has no frame {}; its last is {}", frame, video_->frame_count() - 1));
    }
    int start = video_->keyframe_before(frame);
    if (frame < wanted_ || start > std::max(wanted_ + 1, fed_)) restart_at(start);
    decode_until(frame, task);
    // Nothing came of that keyframe: it is damaged, or only begins a gradual refresh.
    for (int step = 1; !latest_ && start > 0; step *= 2) {
      start = video_->keyframe_before(start - step);
      restart_at(start);
      decode_until(frame, task);
    }

    const libav::Frame& nearest = latest_ ? latest_ : ahead_;
    if (!nearest) throw Error(video_->path(), std::format("frame {} cannot be decoded", frame));
    const bool damaged = nearest->pts != frame || nearest->decode_error_flags != 0 ||
                         (nearest->flags & AV_FRAME_FLAG_CORRUPT) != 0 || packet_of(frame).corrupt;
    return VideoFrame({conformed(libav::clone(*nearest), *source_.model), source_.orientation, damaged});
  }

 private:
  const PacketEntry& packet_of(int frame) const {
    return source_.index.packets[source_.index.packet_of_frame[frame]];
  }

  void restart_at(int keyframe) {
    packets_.seek(keyframe == 0 ? 0 : source_.index.packet_of_frame[keyframe]);
    decoder_.restart();
    latest_.reset();
    ahead_.reset();
    start_ = fed_ = keyframe;
  }

  bool supply(AVPacket& packet, const Task& task) {
    task.throw_if_stopped();
    const int number = packets_.position();
    if (!packets_.read(packet)) return false;
    const int frame = source_.index.packets[number].frame;
    packet.pts = frame;
    packet.dts = AV_NOPTS_VALUE;
    fed_ = std::max(fed_, frame);
    // In H.264 alone, a picture marked as no reference is sure not to be needed on the way to a later one.
    AVCodecContext& codec = decoder_.context();
    const bool passing = codec.codec_id == AV_CODEC_ID_H264 && frame >= 0 && frame < wanted_ - 1;
    codec.skip_frame = passing ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    return true;
  }

  void decode_until(int frame, const Task& task) {
    wanted_ = frame;
    while (!latest_ || latest_->pts < frame) {
      if (!ahead_) ahead_ = decoder_.next([&](AVPacket& packet) { return supply(packet, task); });
      if (!ahead_ || ahead_->pts > frame) return;
      // In an open GOP, the frames just before the keyframe come out too, but lack their references.
      if (ahead_->pts >= (latest_ ? latest_->pts + 1 : start_)) latest_ = std::move(ahead_);
      ahead_.reset();
    }
  }

  std::shared_ptr<const Video> video_;
  const Video::Source& source_;
  PacketReader packets_;
  VideoDecoder decoder_;
  libav::Frame latest_;  ///< The last picture that is not beyond `wanted_`.
  libav::Frame ahead_;   ///< Came out in place of a missing one.
  int start_ = 0;        ///< The keyframe that decoding started from.
  int fed_ = 0;          ///< The furthest frame that the decoder has been given.
  int wanted_ = 0;
};

VideoReader::VideoReader(std::shared_ptr<const Video> video)
    : state_(std::make_unique<State>(std::move(video))) {}
VideoReader::VideoReader(VideoReader&&) noexcept = default;
VideoReader& VideoReader::operator=(VideoReader&&) noexcept = default;
VideoReader::~VideoReader() = default;

VideoFrame VideoReader::read(int frame, const Task& task) {
  return state_->read(frame, task);
}

}  // namespace revisage
