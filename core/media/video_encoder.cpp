#include "core/media/video_encoder.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <format>

extern "C" {
#include <libavutil/cpu.h>
}

#include "core/media/samples.h"

namespace revisage {
namespace {

/// What is still true of a picture after it has been patched and encoded again.
constexpr std::array lasting_side_data = {AV_FRAME_DATA_DISPLAYMATRIX,
                                          AV_FRAME_DATA_MASTERING_DISPLAY_METADATA,
                                          AV_FRAME_DATA_CONTENT_LIGHT_LEVEL,
                                          AV_FRAME_DATA_AMBIENT_VIEWING_ENVIRONMENT,
                                          AV_FRAME_DATA_ICC_PROFILE,
                                          AV_FRAME_DATA_SPHERICAL,
                                          AV_FRAME_DATA_STEREO3D};

void describe_pictures(AVCodecContext& codec, const AVFrame& model) {
  codec.width = model.width;
  codec.height = model.height;
  codec.pix_fmt = format_of(model);
  codec.sample_aspect_ratio = model.sample_aspect_ratio;
  codec.colorspace = model.colorspace;
  codec.color_range = model.color_range;
  codec.color_primaries = model.color_primaries;
  codec.color_trc = model.color_trc;
  codec.chroma_sample_location = model.chroma_location;
  codec.field_order = AV_FIELD_PROGRESSIVE;
  if ((model.flags & AV_FRAME_FLAG_INTERLACED) != 0) {
    codec.field_order = (model.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0 ? AV_FIELD_TB : AV_FIELD_BT;
    constexpr std::array by_fields = {AV_CODEC_ID_H264, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4,
                                      AV_CODEC_ID_PRORES};
    if (std::ranges::count(by_fields, codec.codec_id) > 0) {
      codec.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
    }
  }
  for (const AVFrameSideDataType type : lasting_side_data) {
    if (const AVFrameSideData* side = av_frame_get_side_data(&model, type)) {
      av_frame_side_data_clone(&codec.decoded_side_data, &codec.nb_decoded_side_data, side, 0);
    }
  }
}

void set_options(libav::Options& options, AVCodecContext& codec, const VideoRecipe& recipe) {
  const Encoder& encoder = *recipe.encoder;
  av_dict_parse_string(options.get(), recipe.lossless ? encoder.lossless_options : encoder.options, "=", " ",
                       0);
  if (encoder.set_speed) encoder.set_speed(recipe.effort, options);
  if (encoder.set_speed && !recipe.lossless) {
    options.set("crf", recipe.quality);
  } else if (!recipe.lossless && encoder.dial.limit > 0) {
    codec.flags |= AV_CODEC_FLAG_QSCALE;
    codec.global_quality = recipe.quality * FF_QP2LAMBDA;
  }
  if (recipe.half_floats && encoder.id == AV_CODEC_ID_EXR) options.set("format", "half");
  if (recipe.reorder_limit == 0) options.set("bf", 0);

  const std::string flat = recipe.reorder_limit < 2 ? ":b-pyramid=0" : "";
  if (encoder.id == AV_CODEC_ID_H264) {
    // With AVX-512, x264's output depends on what was in its memory, and a resumed export would differ.
    const char* instructions = (av_get_cpu_flags() & AV_CPU_FLAG_AVX512) != 0 ? ":asm=AVX2" : "";
    options.set("x264-params", std::format("sps-id={}{}{}", recipe.parameter_set_id, flat, instructions));
  } else if (encoder.id == AV_CODEC_ID_HEVC) {
    const std::string more = std::format(":pools={}{}", codec.thread_count, flat);
    av_dict_set(options.get(), "x265-params", more.c_str(), AV_DICT_APPEND);
    codec.thread_count = 0;  // To x265 this is the number of frames in flight, which it knows best.
  } else if (encoder.id == AV_CODEC_ID_AV1) {
    options.set("svtav1-params", std::format("lp={}", std::min(codec.thread_count, 3)));
  }
}

/// SVT-AV1 prints its settings on stderr unless the environment tells it not to.
[[maybe_unused]] const bool svt_silenced = putenv(const_cast<char*>("SVT_LOG=0")) == 0;

}  // namespace

void encode(AVCodecContext& encoder, const AVFrame* frame, const PacketSink& sink,
            const std::filesystem::path& output) {
  libav::check(avcodec_send_frame(&encoder, frame), output, "encoding failed");
  const libav::Packet packet = libav::make_packet();
  for (;;) {
    const int status = avcodec_receive_packet(&encoder, packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
    libav::check(status, output, "encoding failed");
    sink(*packet);
  }
}

VideoEncoder::VideoEncoder(VideoRecipe recipe, std::filesystem::path output)
    : recipe_(std::move(recipe)),
      output_(std::move(output)),
      codec_(libav::allocated(avcodec_alloc_context3(recipe_.encoder->codec()))) {
  describe_pictures(*codec_, *recipe_.model);
  codec_->framerate = recipe_.rate;
  codec_->time_base = av_inv_q(recipe_.rate);
  codec_->gop_size = recipe_.keyframe_interval;
  codec_->profile = recipe_.profile;
  // x264 keeps the cores busy only with half as many threads again.
  const int threads = libav::codec_threads();
  codec_->thread_count = codec_->codec_id == AV_CODEC_ID_H264 ? threads * 3 / 2 : threads;
  if (recipe_.global_header) codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  libav::Options options;
  set_options(options, *codec_, recipe_);
  libav::check(avcodec_open2(codec_.get(), nullptr, options.get()), output_,
               std::format("{} cannot encode {}x{} {}", recipe_.encoder->name, codec_->width, codec_->height,
                           layout_of(*recipe_.model).name));
  if (codec_->codec_id == AV_CODEC_ID_HEVC)
    codec_->has_b_frames = recipe_.reorder_limit;  // x265 does not say.
}

void VideoEncoder::add(const VideoFrame& frame, int number, const PacketSink& sink) {
  const AVFrame& model = *recipe_.model;
  const AVFrame& given = *frame.planes().picture;
  libav::Frame picture =
      recipe_.baked_turn == Orientation() ? libav::clone(given) : turned_upright(given, recipe_.baked_turn);
  if (picture->format != model.format || is_full_range(*picture) != is_full_range(model) ||
      (codec_->codec_id == AV_CODEC_ID_MJPEG && picture->colorspace != model.colorspace)) {
    picture = converted(*picture, model);
  }
  for (int i = picture->nb_side_data - 1; i >= 0; i = std::min(i, picture->nb_side_data) - 1) {
    const AVFrameSideDataType type = picture->side_data[i]->type;
    const bool lasting =
        std::ranges::count(lasting_side_data, type) > 0 && av_frame_get_side_data(&model, type);
    if (!lasting && type != AV_FRAME_DATA_A53_CC) av_frame_remove_side_data(picture.get(), type);
  }
  picture->pts = number;
  picture->duration = 1;
  picture->pict_type = AV_PICTURE_TYPE_NONE;
  picture->flags &= AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST;
  picture->repeat_pict = 0;
  picture->quality = codec_->global_quality;
  picture->sample_aspect_ratio = model.sample_aspect_ratio;
  encode(*codec_, picture.get(), sink, output_);
}

void VideoEncoder::finish(const PacketSink& sink) {
  encode(*codec_, nullptr, sink, output_);
}

}  // namespace revisage
