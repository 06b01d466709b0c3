#pragma once

#include <filesystem>

#include "core/media/libav.h"

namespace revisage {

/// A kind of file that can be written, and what players expect to find in it. A muxer's own opinion is not
/// enough: some accept any codec and write what nothing can read. Lists are names with commas between.
struct Container {
  const char* extensions;
  const char* muxer;      ///< Null for pictures, where each packet is a file.
  const char* video;      ///< The first is used if the source's is not among them.
  const char* audio;      ///< The first is what others are converted to; "*" is all that the muxer knows.
  const char* subtitles;  ///< Likewise.

  bool is_picture() const { return muxer == nullptr; }
  /// `muxers` is a list, such as "mp4,mov".
  bool is(const char* muxers) const;
  bool has_edit_lists() const { return is("mp4,mov"); }
  bool holds(AVCodecID codec) const;
  bool holds_orientation() const;
  /// AV_CODEC_ID_NONE if streams of that type have no place here.
  AVCodecID default_codec(AVMediaType type) const;
};

/// By the name's extension; null if there is none for it.
const Container* find_container(const std::filesystem::path& name);

/// Throws, and lists the choices, if there is none.
const Container& container_for(const std::filesystem::path& output);

}  // namespace revisage
