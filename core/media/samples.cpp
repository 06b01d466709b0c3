#include "core/media/samples.h"

#include <algorithm>
#include <array>
#include <bit>

#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavutil/csp.h>
#include <libswscale/swscale.h>
}

#include "core/base/error.h"

namespace revisage {
namespace {

bool is_float(const AVPixFmtDescriptor& layout) {
  return (layout.flags & AV_PIX_FMT_FLAG_FLOAT) != 0;
}

int sample_type(const AVPixFmtDescriptor& layout) {
  const int depth = layout.comp[0].depth;
  if (is_float(layout)) return depth == 16 ? CV_16F : CV_32F;
  return depth > 8 ? CV_16U : CV_8U;
}

/// The picture's matrix, or if it has none the one that players assume at its size.
AVColorSpace matrix_of(const AVFrame& picture) {
  if (picture.colorspace != AVCOL_SPC_UNSPECIFIED) return picture.colorspace;
  return picture.width >= 1280 || picture.height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

bool is_addressable(const AVPixFmtDescriptor& layout) {
  constexpr auto indirect = AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_BAYER |
                            AV_PIX_FMT_FLAG_XYZ | AV_PIX_FMT_FLAG_HWACCEL;
  const int depth = layout.comp[0].depth;
  const bool big_endian = (layout.flags & AV_PIX_FMT_FLAG_BE) != 0;
  const bool foreign = depth > 8 && big_endian != (std::endian::native == std::endian::big);
  if ((layout.flags & indirect) != 0 || foreign || depth < 8) return false;
  if (depth > 16 && !is_float(layout)) return false;
  const int bytes = CV_ELEM_SIZE1(sample_type(layout));
  return std::all_of(layout.comp, layout.comp + layout.nb_components, [&](const AVComponentDescriptor& c) {
    return c.depth == depth && c.shift == 0 && c.step % bytes == 0 && c.offset % bytes == 0 &&
           c.offset < c.step;
  });
}

/// The plane that holds `component`, with a channel for each sample that is interleaved with it.
cv::Mat plane_of(const AVFrame& picture, int component) {
  const AVPixFmtDescriptor& layout = layout_of(picture);
  const AVComponentDescriptor& place = layout.comp[component];
  const int type = sample_type(layout);
  return cv::Mat(component_size(picture, component), CV_MAKETYPE(type, place.step / CV_ELEM_SIZE1(type)),
                 picture.data[place.plane], picture.linesize[place.plane]);
}

int channel_of(const AVFrame& picture, int component) {
  const AVPixFmtDescriptor& layout = layout_of(picture);
  return layout.comp[component].offset / CV_ELEM_SIZE1(sample_type(layout));
}

/// Y in 0..1 and U, V in -0.5..0.5, from RGB.
cv::Matx33d yuv_from_rgb(AVColorSpace matrix) {
  if (matrix == AVCOL_SPC_YCGCO) return {0.25, 0.5, 0.25, -0.25, 0.5, -0.25, 0.5, 0, -0.5};
  const AVLumaCoefficients* luma = av_csp_luma_coeffs_from_avcsp(matrix);
  if (!luma) luma = av_csp_luma_coeffs_from_avcsp(AVCOL_SPC_BT2020_NCL);
  const double r = av_q2d(luma->cr);
  const double b = av_q2d(luma->cb);
  const double g = 1 - r - b;
  const double u = 0.5 / (1 - b);
  const double v = 0.5 / (1 - r);
  return {r, g, b, -r * u, -g * u, 0.5, 0.5, -g * v, -b * v};
}

void copy_samples(const AVFrame& from, const Orientation& turn, AVFrame& to) {
  for (int c = 0; c < all_components(from); ++c) {
    cv::Mat1f values;
    turn.upright(samples_of(from, c, {{}, component_size(from, c)})).convertTo(values, CV_32F);
    // On its side, 4:2:2 has its chroma halved in the other direction.
    const cv::Size wanted = component_size(to, c);
    if (values.size() != wanted) cv::resize(values, values, wanted);
    store_samples(to, c, {{}, wanted}, values, {});
  }
}

cv::Matx34f affine(const cv::Matx33d& linear, const cv::Vec3d& offset) {
  cv::Matx34f result;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) result(row, column) = static_cast<float>(linear(row, column));
    result(row, 3) = static_cast<float>(offset[row]);
  }
  return result;
}

}  // namespace

const AVPixFmtDescriptor& layout_of(const AVFrame& picture) {
  return *av_pix_fmt_desc_get(format_of(picture));
}

AVPixelFormat format_of(const AVFrame& picture) {
  return static_cast<AVPixelFormat>(picture.format);
}

AVPixelFormat without_range_tag(AVPixelFormat format) {
  switch (format) {
    case AV_PIX_FMT_YUVJ411P:
      return AV_PIX_FMT_YUV411P;
    case AV_PIX_FMT_YUVJ420P:
      return AV_PIX_FMT_YUV420P;
    case AV_PIX_FMT_YUVJ422P:
      return AV_PIX_FMT_YUV422P;
    case AV_PIX_FMT_YUVJ440P:
      return AV_PIX_FMT_YUV440P;
    case AV_PIX_FMT_YUVJ444P:
      return AV_PIX_FMT_YUV444P;
    default:
      return format;
  }
}

bool is_rgb(AVPixelFormat format) {
  return (av_pix_fmt_desc_get(format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
}

bool has_alpha(AVPixelFormat format) {
  return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
}

int bit_depth(AVPixelFormat format) {
  return av_pix_fmt_desc_get(format)->comp[0].depth;
}

int colour_components(const AVFrame& picture) {
  return layout_of(picture).nb_components < 3 ? 1 : 3;
}

int all_components(const AVFrame& picture) {
  return layout_of(picture).nb_components;
}

AVPixelFormat workable_format(AVPixelFormat format) {
  if (is_addressable(*av_pix_fmt_desc_get(format))) return format;
  const AVPixelFormat swapped = av_pix_fmt_swap_endianness(format);
  if (swapped != AV_PIX_FMT_NONE && is_addressable(*av_pix_fmt_desc_get(swapped))) return swapped;
  static constexpr std::array planar = {AV_PIX_FMT_GRAY8,     AV_PIX_FMT_RGB24,      AV_PIX_FMT_RGBA,
                                        AV_PIX_FMT_GBRP10,    AV_PIX_FMT_GBRP16,     AV_PIX_FMT_GBRAP16,
                                        AV_PIX_FMT_YUV422P,   AV_PIX_FMT_YUV420P10,  AV_PIX_FMT_YUV422P10,
                                        AV_PIX_FMT_YUV444P10, AV_PIX_FMT_YUVA444P16, AV_PIX_FMT_NONE};
  return avcodec_find_best_pix_fmt_of_list(planar.data(), format, has_alpha(format), nullptr);
}

void normalise_tags(AVFrame& picture) {
  const AVPixelFormat format = without_range_tag(format_of(picture));
  if (format != picture.format) picture.color_range = AVCOL_RANGE_JPEG;
  picture.format = format;
  if (is_rgb(format)) {
    picture.colorspace = AVCOL_SPC_RGB;
    picture.color_range = AVCOL_RANGE_JPEG;
  } else if (picture.colorspace == AVCOL_SPC_RGB || picture.colorspace == AVCOL_SPC_RESERVED ||
             !av_color_space_name(picture.colorspace)) {
    picture.colorspace = AVCOL_SPC_UNSPECIFIED;
  }
  if (!av_csp_primaries_desc_from_id(picture.color_primaries))
    picture.color_primaries = AVCOL_PRI_UNSPECIFIED;
  if (!av_csp_trc_func_from_id(picture.color_trc)) picture.color_trc = AVCOL_TRC_UNSPECIFIED;
}

libav::Frame converted(const AVFrame& picture, const AVFrame& model) {
  libav::Frame result = libav::make_frame(format_of(model), model.width, model.height);
  av_frame_copy_props(result.get(), &picture);
  result->colorspace = model.colorspace;
  result->color_range = model.color_range;
  if (is_float(layout_of(picture)) && is_float(layout_of(model)) && model.width == picture.width &&
      model.height == picture.height && all_components(model) == all_components(picture)) {
    copy_samples(picture, {}, *result);  // swscale would pass them through 16-bit integers.
    return result;
  }

  constexpr int careful = SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
  const std::unique_ptr<SwsContext, libav::FreedBy<sws_free_context>> scaler(
      sws_getContext(picture.width, picture.height, format_of(picture), model.width, model.height,
                     format_of(model), careful, nullptr, nullptr, nullptr));
  if (!scaler) throw Error(std::string("the pixel format ") + layout_of(picture).name + " is unsupported");
  // Left alone, swscale assumes BT.601 and limited range.
  const int* from = sws_getCoefficients(matrix_of(is_rgb(format_of(picture)) ? model : picture));
  const int* to = is_rgb(format_of(model)) ? from : sws_getCoefficients(matrix_of(model));
  constexpr int unity = 1 << 16;
  sws_setColorspaceDetails(scaler.get(), from, is_full_range(picture), to, is_full_range(model), 0, unity,
                           unity);
  sws_scale(scaler.get(), picture.data, picture.linesize, 0, picture.height, result->data, result->linesize);
  return result;
}

libav::Frame turned_upright(const AVFrame& picture, const Orientation& orientation) {
  const cv::Size size = orientation.turned({picture.width, picture.height});
  libav::Frame result = libav::make_frame(format_of(picture), size.width, size.height);
  av_frame_copy_props(result.get(), &picture);
  copy_samples(picture, orientation, *result);
  return result;
}

cv::Size component_size(const AVFrame& picture, int component) {
  if (component != 1 && component != 2) return {picture.width, picture.height};
  const AVPixFmtDescriptor& layout = layout_of(picture);
  return {AV_CEIL_RSHIFT(picture.width, layout.log2_chroma_w),
          AV_CEIL_RSHIFT(picture.height, layout.log2_chroma_h)};
}

cv::Mat samples_of(const AVFrame& picture, int component, cv::Rect area) {
  cv::Mat plane = plane_of(picture, component)(area);
  if (plane.channels() == 1) return plane;
  cv::Mat samples;
  cv::extractChannel(plane, samples, channel_of(picture, component));
  return samples;
}

void store_samples(AVFrame& picture, int component, cv::Rect area, const cv::Mat1f& values,
                   const cv::Mat1b& where) {
  const AVPixFmtDescriptor& layout = layout_of(picture);
  cv::Mat rounded;
  values.convertTo(rounded, sample_type(layout));
  if (rounded.depth() == CV_16U) cv::min(rounded, (1 << layout.comp[0].depth) - 1, rounded);
  cv::Mat samples = samples_of(picture, component, area);
  rounded.copyTo(samples, where);
  cv::Mat plane = plane_of(picture, component)(area);
  if (plane.channels() > 1) cv::insertChannel(samples, plane, channel_of(picture, component));
}

bool is_full_range(const AVFrame& picture) {
  if (picture.color_range != AVCOL_RANGE_UNSPECIFIED) return picture.color_range == AVCOL_RANGE_JPEG;
  return is_rgb(format_of(picture)) || colour_components(picture) == 1;
}

ColourMatrix::ColourMatrix(const AVFrame& picture) {
  const AVPixFmtDescriptor& layout = layout_of(picture);
  const double step = std::exp2(layout.comp[0].depth - 8);
  const double peak = is_float(layout) ? 1 : 256 * step - 1;
  cv::Matx33d linear = cv::Matx33d::eye() * peak;
  cv::Vec3d offset;
  if (!is_rgb(format_of(picture))) {
    const bool full = is_full_range(picture) || is_float(layout);
    const cv::Vec3d scale = full ? cv::Vec3d::all(peak) : cv::Vec3d(219, 224, 224) * step;
    const bool grey = colour_components(picture) == 1;
    linear = cv::Matx33d::diag(scale) * yuv_from_rgb(matrix_of(picture));
    offset = cv::Vec3d(full ? 0 : 16, grey ? 0 : 128, grey ? 0 : 128) * step;
  }
  samples_from_rgb = affine(linear, offset);
  rgb_from_samples = affine(linear.inv(), -(linear.inv() * offset));
}

}  // namespace revisage
