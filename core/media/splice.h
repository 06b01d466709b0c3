#pragma once

#include <functional>
#include <vector>

#include "core/media/nal_units.h"
#include "core/media/video_recipe.h"

namespace revisage {

/// Packets of the source that can be copied: they start with an IDR picture, need no other packet, and show
/// an unbroken run of frames.
struct CopiedRun {
  FrameRange frames;
  int first_packet = 0;
};

/// Whether the recipe gives a stream that can be joined to the source's.
bool can_splice(const Video::Source& source, const VideoRecipe& recipe, const Container& container);

/// In order. A run ends as late as it can, which may be in the middle of a GOP.
std::vector<CopiedRun> find_copied_runs(const Video::Source& source, FrameRange frames,
                                        const std::function<bool(int frame)>& touched, const Task& task);

/// How many places later than it is decoded any of the source's frames is shown.
int reorder_depth(const FrameIndex& index);

/// Makes the encoder's stream fit in beside the source's.
void fit_for_splicing(VideoRecipe& recipe, const Video::Source& source);

/// Makes sure that copied and encoded packets each find their own parameter sets, after a seek too.
/// - H.264: the encoder's sets have an id of their own, and are added to the header.
/// - HEVC in MP4 and MOV: the track has two sample descriptions.
/// - HEVC elsewhere: every keyframe carries its sets. Only here does a copied packet change.
class Splicer {
 public:
  Splicer(const Video::Source& source, const AVCodecContext& encoder, const Container& container);

  libav::Parameters stream_parameters() const;

  void adapt_encoded(AVPacket& packet, bool starts_segment) const;
  void adapt_copied(AVPacket& packet, bool starts_segment) const;

 private:
  void reframe(AVPacket& packet, nal::Framing from, const nal::Units& sets) const;

  const AVCodecParameters& source_;
  nal::Codec codec_;
  nal::Configuration source_configuration_;
  nal::Bytes encoder_header_;
  bool two_descriptions_;
};

}  // namespace revisage
