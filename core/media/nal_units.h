#pragma once
// The framing of H.264 and HEVC, as far as joining streams needs it.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace revisage::nal {

using Bytes = std::vector<std::uint8_t>;
using View = std::span<const std::uint8_t>;
using Units = std::vector<View>;

enum class Codec { h264, hevc };

/// How units are told apart: by start codes, or by a length of this many bytes before each.
struct Framing {
  int length_size = 0;
};

/// What a stream's extradata holds: an avcC or hvcC record, or units with start codes.
struct Configuration {
  Framing framing;
  Units parameter_sets;  ///< Views into the extradata.
};

/// Nothing if it is malformed or has no parameter sets.
std::optional<Configuration> read_configuration(View extradata, Codec codec);

/// H.264 extradata of the same kind that has `more` parameter sets as well.
Bytes with_parameter_sets(View extradata, const Units& more);

/// Stops at a unit that runs past the end.
Units split(View bytes, Framing framing);
Bytes join(const Units& units, Framing framing);

bool is_idr(View unit, Codec codec);
bool is_parameter_set(View unit, Codec codec);
bool is_delimiter(View unit, Codec codec);

/// An id above those of all these H.264 parameter sets, if there is one.
std::optional<int> unused_id(const Units& parameter_sets);

}  // namespace revisage::nal
