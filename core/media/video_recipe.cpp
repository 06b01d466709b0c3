#include "core/media/video_recipe.h"

#include <algorithm>
#include <format>

#include "core/media/samples.h"

namespace revisage {
namespace {

bool has_property(AVCodecID codec, int property) {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get(codec);
  return descriptor && (descriptor->props & property) != 0;
}

AVCodecID first_held(const Container& container, std::initializer_list<AVCodecID> codecs) {
  for (const AVCodecID codec : codecs) {
    if (container.holds(codec) && find_encoder(codec)) return codec;
  }
  return container.default_codec(AVMEDIA_TYPE_VIDEO);
}

AVCodecID choose_codec(const Video::Source& source, const ExportSettings& settings,
                       const Container& container) {
  constexpr AVCodecID named[] = {AV_CODEC_ID_NONE, AV_CODEC_ID_H264, AV_CODEC_ID_HEVC,
                                 AV_CODEC_ID_AV1,  AV_CODEC_ID_VP9,  AV_CODEC_ID_PRORES};
  if (settings.codec != VideoCodec::as_source) return named[static_cast<int>(settings.codec)];
  if (settings.patch_only) return first_held(container, {AV_CODEC_ID_FFV1, AV_CODEC_ID_PRORES});
  const AVPixelFormat format = format_of(*source.model);
  if (settings.lossless) {
    return first_held(container, {AV_CODEC_ID_FFV1, is_rgb(format) ? AV_CODEC_ID_PNG : AV_CODEC_ID_H264});
  }

  const AVCodecID own = source.stream().codecpar->codec_id;
  const AVCodecID common = bit_depth(format) > 8 ? AV_CODEC_ID_HEVC : AV_CODEC_ID_H264;
  if (settings.smaller || settings.crf || !settings.preset.empty()) {
    const Encoder* encoder = find_encoder(own);
    return first_held(container, {encoder && encoder->set_speed ? own : common, common});
  }
  // A master stays a master.
  const bool master = has_property(own, AV_CODEC_PROP_INTRA_ONLY) || !has_property(own, AV_CODEC_PROP_LOSSY);
  const bool pictures = source.location.sequence.has_value();
  if (master)
    return first_held(container,
                      {pictures ? AV_CODEC_ID_NONE : own, AV_CODEC_ID_FFV1, AV_CODEC_ID_PRORES, common});
  return first_held(container, {own, common});
}

/// The layout that players expect of a codec for delivery, when the source's is RGB.
AVPixelFormat delivery_format(const AVFrame& source, bool alpha) {
  if (alpha) return AV_PIX_FMT_YUVA420P;
  return bit_depth(format_of(source)) > 8 ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
}

AVPixelFormat choose_format(const AVFrame& source, const Encoder& encoder, const Container& container,
                            bool lossless) {
  const bool needs_whole_blocks = encoder.id == AV_CODEC_ID_H264 || encoder.id == AV_CODEC_ID_HEVC;
  std::vector<AVPixelFormat> choices;
  for (const AVPixelFormat format :
       libav::supported<AVPixelFormat>(*encoder.codec(), AV_CODEC_CONFIG_PIX_FORMAT)) {
    const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
    const bool whole_blocks =
        source.width % (1 << layout.log2_chroma_w) == 0 && source.height % (1 << layout.log2_chroma_h) == 0;
    // Few programs read YUV from TIFF, or alpha from HEVC and from VP9 in MP4.
    const bool exotic =
        (encoder.id == AV_CODEC_ID_TIFF && layout.nb_components >= 3 && !is_rgb(format)) ||
        (encoder.set_speed && has_alpha(format) && (needs_whole_blocks || container.is("mp4")));
    if (format != without_range_tag(format) || format == AV_PIX_FMT_PAL8 || exotic) continue;
    if (whole_blocks || !needs_whole_blocks) choices.push_back(format);
  }
  AVPixelFormat wanted = format_of(source);
  const bool alpha = has_alpha(wanted) && std::ranges::any_of(choices, has_alpha);
  if (is_rgb(wanted) && encoder.set_speed && !lossless) wanted = delivery_format(source, alpha);
  if (std::ranges::count(choices, wanted) > 0) return wanted;
  choices.push_back(AV_PIX_FMT_NONE);
  return avcodec_find_best_pix_fmt_of_list(choices.data(), wanted, alpha, nullptr);
}

/// Whether every value of `from` has its own in `to`.
bool keeps_all_samples(AVPixelFormat from, AVPixelFormat to) {
  const AVPixFmtDescriptor& a = *av_pix_fmt_desc_get(from);
  const AVPixFmtDescriptor& b = *av_pix_fmt_desc_get(to);
  return is_rgb(from) == is_rgb(to) && bit_depth(to) >= bit_depth(from) &&
         b.nb_components >= a.nb_components && a.log2_chroma_w == b.log2_chroma_w &&
         a.log2_chroma_h == b.log2_chroma_h;
}

void set_format(AVFrame& model, const AVFrame& source, AVPixelFormat format, AVCodecID codec) {
  model.format = format;
  if (codec == AV_CODEC_ID_MJPEG) {
    model.colorspace = AVCOL_SPC_BT470BG;
    model.color_range = AVCOL_RANGE_JPEG;
    model.chroma_location = AVCHROMA_LOC_CENTER;
  } else if (is_rgb(format_of(source)) && !is_rgb(format)) {
    model.colorspace = source.color_primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
    model.color_range = AVCOL_RANGE_MPEG;
  } else if (codec == AV_CODEC_ID_PRORES || codec == AV_CODEC_ID_MPEG2VIDEO) {
    // These have no way to say "full range".
    if (is_full_range(source)) model.color_range = AVCOL_RANGE_MPEG;
  } else if (colour_components(source) == 1) {
    model.color_range = is_full_range(source) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  }
  normalise_tags(model);
}

void choose_model(VideoRecipe& recipe, const Video::Source& source, const ExportSettings& settings,
                  const Container& container) {
  libav::Frame model = libav::make_frame();
  av_frame_copy_props(model.get(), source.model.get());
  const Orientation turn = source.orientation;
  if (!container.holds_orientation()) recipe.baked_turn = turn;
  if (!container.holds_orientation() || container.is_picture()) {
    av_frame_remove_side_data(model.get(), AV_FRAME_DATA_DISPLAYMATRIX);
  }
  const cv::Size size = recipe.baked_turn.turned({source.model->width, source.model->height});
  model->width = size.width;
  model->height = size.height;
  if (recipe.baked_turn.transposed && model->sample_aspect_ratio.num > 0) {
    model->sample_aspect_ratio = av_inv_q(model->sample_aspect_ratio);
  }

  const AVPixelFormat given = settings.patch_only ? AV_PIX_FMT_GBRAP16 : format_of(*source.model);
  model->format = given;
  const AVPixelFormat format = choose_format(*model, *recipe.encoder, container, recipe.lossless);
  set_format(*model, *source.model, format, recipe.encoder->id);
  const std::string conversion =
      std::format("{} becomes {}", av_get_pix_fmt_name(given), av_get_pix_fmt_name(format));
  if (settings.patch_only) {
    if (!has_alpha(format)) throw Error(settings.output, "cannot hold alpha; use .mov, .mkv, .webm or .png");
  } else if (!keeps_all_samples(given, format)) {
    if (settings.lossless && !container.is_picture()) {
      throw Error(settings.output, "cannot be lossless, as " + conversion + "; use .mkv");
    }
    recipe.changes.push_back(conversion + (has_alpha(given) && !has_alpha(format) ? ", without alpha" : ""));
  }
  if (recipe.baked_turn != Orientation() && !container.is_picture()) {
    recipe.changes.emplace_back("the picture is stored upright");
  }
  recipe.model = std::move(model);
}

void choose_quality(VideoRecipe& recipe, const Video::Source& source, const ExportSettings& settings) {
  const Encoder& encoder = *recipe.encoder;
  const std::string codec = avcodec_get_name(encoder.id);
  if (settings.lossless && !encoder.lossless_options) {
    throw Error(settings.output, codec + " cannot be lossless; use .mkv or .png");
  }
  recipe.effort = effort_of(settings.preset);
  if (recipe.effort < 0) throw Error(settings.output, "there is no encoder preset called " + settings.preset);
  if ((settings.crf || !settings.preset.empty()) && !encoder.set_speed) {
    throw Error(settings.output, codec + " takes neither a CRF nor a preset");
  }
  if (settings.crf && (*settings.crf < 0 || *settings.crf > encoder.dial.limit)) {
    throw Error(settings.output,
                std::format("the CRF of {} lies between 0 and {}", codec, encoder.dial.limit));
  }
  const int coarser = settings.smaller ? static_cast<int>(encoder.dial.per_halving) : 0;
  recipe.quality = settings.crf.value_or(encoder.dial.usual + coarser);
  const AVCodecID own = source.stream().codecpar->codec_id;
  const bool comparable =
      own == encoder.id || (encoder.set_speed && !has_property(own, AV_CODEC_PROP_INTRA_ONLY));
  if (comparable && !settings.crf && !recipe.lossless && !settings.patch_only && !source.location.sequence) {
    // A second generation needs a little more than the first to look the same.
    recipe.share_of_source = settings.smaller ? 0.5 : 1.2;
  }
}

AVRational nominal_rate(const Video::Source& source, const AVCodec& encoder) {
  const AVStream& stream = source.stream();
  const FrameIndex& index = source.index;
  const double measured =
      index.frame_count() /
      (av_q2d(stream.time_base) * static_cast<double>(index.times.back() - index.times.front()));
  AVRational rate = av_d2q(measured, 60000);
  for (const AVRational stated : {stream.avg_frame_rate, stream.r_frame_rate}) {
    if (stated.den > 0 && std::abs(av_q2d(stated) / measured - 1) < 0.05)
      rate = av_d2q(av_q2d(stated), 60000);
  }
  const auto allowed = libav::supported<AVRational>(encoder, AV_CODEC_CONFIG_FRAME_RATE);
  return allowed.empty() ? rate : allowed[av_find_nearest_q_idx(rate, allowed.data())];
}

/// The source's own, since editors and streaming depend on it.
int usual_keyframe_interval(const FrameIndex& index) {
  constexpr int longest = 250;
  int interval = index.keyframes.size() < 2 ? longest : 0;
  for (std::size_t i = 1; i < index.keyframes.size(); ++i) {
    interval = std::max(interval, index.keyframes[i] - index.keyframes[i - 1]);
  }
  return std::min(interval, longest);
}

int prores_profile(const VideoRecipe& recipe, const AVCodecParameters& source) {
  const bool full_chroma = layout_of(*recipe.model).log2_chroma_w == 0;
  const bool own_fits = source.codec_id == AV_CODEC_ID_PRORES && source.profile >= 0 &&
                        (source.profile >= AV_PROFILE_PRORES_4444) == full_chroma;
  if (own_fits) return source.profile;
  return full_chroma ? AV_PROFILE_PRORES_4444 : AV_PROFILE_PRORES_HQ;
}

}  // namespace

VideoRecipe choose_recipe(const Video::Source& source, const ExportSettings& settings,
                          const Container& container) {
  const AVCodecParameters& own = *source.stream().codecpar;
  const AVCodecID codec = choose_codec(source, settings, container);
  const std::string name = avcodec_get_name(codec);
  if (!container.holds(codec))
    throw Error(settings.output, "that kind of file cannot hold " + name + "; use .mkv");
  VideoRecipe recipe{.encoder = find_encoder(codec)};
  if (!recipe.encoder) throw Error(settings.output, "this FFmpeg has no encoder for " + name);
  const bool asked_for = settings.codec != VideoCodec::as_source || settings.lossless || settings.patch_only;
  if (codec != own.codec_id && !asked_for && !container.is_picture()) {
    recipe.changes.push_back(std::format("{} becomes {}", avcodec_get_name(own.codec_id), name));
  }
  if (av_packet_side_data_get(own.coded_side_data, own.nb_coded_side_data, AV_PKT_DATA_DOVI_CONF)) {
    recipe.changes.emplace_back("Dolby Vision metadata is left out");
  }

  recipe.lossless =
      recipe.encoder->lossless_options && (settings.lossless || recipe.encoder->dial.limit == 0);
  choose_quality(recipe, source, settings);
  choose_model(recipe, source, settings, container);
  recipe.rate = nominal_rate(source, *recipe.encoder->codec());
  if (codec == own.codec_id && !asked_for && !settings.smaller) {
    recipe.keyframe_interval = usual_keyframe_interval(source.index);
  }
  if (codec == AV_CODEC_ID_PRORES) recipe.profile = prores_profile(recipe, own);
  recipe.half_floats = own.codec_id == AV_CODEC_ID_EXR && bit_depth(format_of(*source.model)) == 16;
  if (container.is("avi")) recipe.reorder_limit = 0;  // It has no presentation times.
  recipe.global_header =
      !container.is_picture() &&
      (av_guess_format(container.muxer, nullptr, nullptr)->flags & AVFMT_GLOBALHEADER) != 0;
  return recipe;
}

}  // namespace revisage
