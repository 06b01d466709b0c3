#include "core/media/nal_units.h"

#include <algorithm>
#include <array>

namespace revisage::nal {
namespace {

constexpr int h264_sps = 7;
constexpr int h264_pps = 8;
constexpr std::array<std::uint8_t, 3> start_code = {0, 0, 1};

int type_of(View unit, Codec codec) {
  return codec == Codec::h264 ? unit[0] & 0x1f : (unit[0] >> 1) & 0x3f;
}

/// Takes bytes off the front of a view. Reading past the end gives nothing, and is remembered.
struct Cursor {
  View rest;
  bool overrun = false;

  View take(std::size_t count) {
    overrun = overrun || count > rest.size();
    if (overrun) return {};
    const View taken = rest.first(count);
    rest = rest.subspan(count);
    return taken;
  }
  std::size_t number(int size) {
    std::size_t value = 0;
    for (const std::uint8_t byte : take(size)) value = value << 8 | byte;
    return value;
  }
  void take_units(std::size_t count, Units& units) {
    for (std::size_t i = 0; i < count && !overrun; ++i) {
      if (const View unit = take(number(2)); !unit.empty()) units.push_back(unit);
    }
  }
};

void append_number(Bytes& bytes, std::size_t value, int size) {
  for (int i = size - 1; i >= 0; --i) bytes.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
}

void append(Bytes& bytes, View more) {
  std::ranges::copy(more, std::back_inserter(bytes));
}

bool is_record(View extradata) {
  return !extradata.empty() && extradata[0] != 0;
}

/// Leaves the cursor after the record's parameter sets.
Configuration read_record(Cursor& cursor, Codec codec) {
  Configuration configuration;
  cursor.take(codec == Codec::h264 ? 4 : 21);
  configuration.framing.length_size = static_cast<int>(cursor.number(1) & 3) + 1;
  if (codec == Codec::h264) {
    cursor.take_units(cursor.number(1) & 0x1f, configuration.parameter_sets);
    cursor.take_units(cursor.number(1), configuration.parameter_sets);
    return configuration;
  }
  for (std::size_t arrays = cursor.number(1); arrays > 0; --arrays) {
    cursor.take(1);
    cursor.take_units(cursor.number(2), configuration.parameter_sets);
  }
  return configuration;
}

/// The Exp-Golomb number at the start of `bytes`.
int golomb_number(View bytes) {
  const auto bit = [&](std::size_t i) {
    return i / 8 < bytes.size() ? (bytes[i / 8] >> (7 - i % 8)) & 1 : 0;
  };
  constexpr std::size_t longest = 16;
  std::size_t zeros = 0;
  while (zeros < longest && bit(zeros) == 0) ++zeros;
  int value = 1;
  for (std::size_t i = 1; i <= zeros; ++i) value = value << 1 | bit(zeros + i);
  return value - 1;
}

}  // namespace

std::optional<Configuration> read_configuration(View extradata, Codec codec) {
  Cursor cursor{extradata};
  Configuration configuration =
      is_record(extradata) ? read_record(cursor, codec) : Configuration{{}, split(extradata, {})};
  std::erase_if(configuration.parameter_sets, [&](View unit) { return !is_parameter_set(unit, codec); });
  if (cursor.overrun || configuration.parameter_sets.empty()) return std::nullopt;
  return configuration;
}

Bytes with_parameter_sets(View extradata, const Units& more) {
  Cursor cursor{extradata};
  Units units = is_record(extradata) ? read_record(cursor, Codec::h264).parameter_sets : split(extradata, {});
  units.insert(units.end(), more.begin(), more.end());
  if (!is_record(extradata)) return join(units, {});

  Bytes record;
  append(record, Cursor{extradata}.take(5));
  for (const int type : {h264_sps, h264_pps}) {
    const auto is_of_type = [&](View unit) { return type_of(unit, Codec::h264) == type; };
    append_number(record, std::ranges::count_if(units, is_of_type) | (type == h264_sps ? 0xe0 : 0), 1);
    for (const View unit : units) {
      if (!is_of_type(unit)) continue;
      append_number(record, unit.size(), 2);
      append(record, unit);
    }
  }
  append(record, cursor.rest);
  return record;
}

Units split(View bytes, Framing framing) {
  Units units;
  if (framing.length_size > 0) {
    for (Cursor cursor{bytes}; !cursor.rest.empty() && !cursor.overrun;) {
      if (const View unit = cursor.take(cursor.number(framing.length_size)); !unit.empty())
        units.push_back(unit);
    }
    return units;
  }
  for (auto code = std::ranges::search(bytes, start_code); !code.empty();) {
    const View rest(code.end(), bytes.end());
    code = std::ranges::search(rest, start_code);
    View unit(rest.begin(), code.begin());
    while (!unit.empty() && unit.back() == 0) unit = unit.first(unit.size() - 1);
    if (!unit.empty()) units.push_back(unit);
  }
  return units;
}

Bytes join(const Units& units, Framing framing) {
  Bytes bytes;
  for (const View unit : units) {
    if (framing.length_size > 0) {
      append_number(bytes, unit.size(), framing.length_size);
    } else {
      append_number(bytes, 1, 4);
    }
    append(bytes, unit);
  }
  return bytes;
}

bool is_idr(View unit, Codec codec) {
  const int type = type_of(unit, codec);
  return codec == Codec::h264 ? type == 5 : type == 19 || type == 20;
}

bool is_parameter_set(View unit, Codec codec) {
  const int type = type_of(unit, codec);
  return codec == Codec::h264 ? type == h264_sps || type == h264_pps : type >= 32 && type <= 34;
}

bool is_delimiter(View unit, Codec codec) {
  return type_of(unit, codec) == (codec == Codec::h264 ? 9 : 35);
}

std::optional<int> unused_id(const Units& parameter_sets) {
  int highest = 0;
  for (const View unit : parameter_sets) {
    // In a sequence's set the id follows the profile, its constraints and the level.
    const std::size_t offset = type_of(unit, Codec::h264) == h264_sps ? 4 : 1;
    highest = std::max(highest, golomb_number(unit.subspan(std::min(offset, unit.size()))));
  }
  // The record counts sequence sets in five bits.
  return highest < 30 ? std::optional(highest + 1) : std::nullopt;
}

}  // namespace revisage::nal
