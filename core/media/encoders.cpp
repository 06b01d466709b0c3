#include "core/media/encoders.h"

#include <algorithm>
#include <array>

namespace revisage {
namespace {

constexpr std::array presets = {"ultrafast", "superfast", "veryfast", "faster",  "fast",
                                "medium",    "slow",      "slower",   "veryslow"};

void named_speed(int effort, libav::Options& options) {
  options.set("preset", presets[effort]);
}

void libvpx_speed(int effort, libav::Options& options) {
  options.set("deadline", effort < 3 ? "realtime" : "good");
  options.set("cpu-used", 8 - effort);
}

void svt_speed(int effort, libav::Options& options) {
  options.set("preset", 12 - effort);
}

constexpr QualityDial quantiser{2, 2, 6, 31, 2};

constexpr std::array<Encoder, 21> encoders = {{
    {AV_CODEC_ID_H264, "libx264", "", {12, 17, 24, 51, 6}, "qp=0", named_speed},
    {AV_CODEC_ID_HEVC,
     "libx265",
     "x265-params=log-level=none:open-gop=0",
     {12, 18, 25, 51, 5.5},
     "x265-params=log-level=none:open-gop=0:lossless=1",
     named_speed},
    {AV_CODEC_ID_AV1, "libsvtav1", "", {12, 22, 36, 63, 12}, nullptr, svt_speed},
    {AV_CODEC_ID_VP9,
     "libvpx-vp9",
     "b=0 row-mt=1",
     {12, 22, 36, 63, 12},
     "lossless=1 row-mt=1",
     libvpx_speed},
    {AV_CODEC_ID_VP8, "libvpx", "b=200M auto-alt-ref=0", {4, 8, 24, 63, 12}, nullptr, libvpx_speed},
    {AV_CODEC_ID_PRORES, "prores", "vendor=apl0"},
    {AV_CODEC_ID_MPEG1VIDEO, "mpeg1video", "bf=2", quantiser},
    {AV_CODEC_ID_MPEG2VIDEO, "mpeg2video", "bf=2", quantiser},
    {AV_CODEC_ID_MPEG4, "mpeg4", "", quantiser},
    {AV_CODEC_ID_WMV2, "wmv2", "", quantiser},
    {AV_CODEC_ID_FLV1, "flv", "", quantiser},
    {AV_CODEC_ID_MJPEG, "mjpeg", "qmin=1", {1, 2, 3, 31, 2}},
    {AV_CODEC_ID_FFV1, "ffv1", "", {}, "level=3 g=1"},
    {AV_CODEC_ID_HUFFYUV, "huffyuv", "", {}, ""},
    {AV_CODEC_ID_UTVIDEO, "utvideo", "", {}, ""},
    {AV_CODEC_ID_QTRLE, "qtrle", "", {}, ""},
    {AV_CODEC_ID_PNG, "png", "", {}, "pred=paeth"},
    {AV_CODEC_ID_TIFF, "tiff", "", {}, "compression_algo=deflate"},
    {AV_CODEC_ID_BMP, "bmp", "", {}, ""},
    {AV_CODEC_ID_DPX, "dpx", "", {}, ""},
    {AV_CODEC_ID_EXR, "exr", "", {}, "compression=zip16"},
}};

}  // namespace

const Encoder* find_encoder(AVCodecID codec) {
  const auto* found = std::ranges::find(encoders, codec, &Encoder::id);
  return found != encoders.end() && found->codec() ? found : nullptr;
}

int effort_of(std::string_view preset) {
  const auto* found = std::ranges::find(presets, preset.empty() ? "fast" : preset);
  return found == presets.end() ? -1 : static_cast<int>(found - presets.begin());
}

}  // namespace revisage
