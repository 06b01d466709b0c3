#include "core/mask/packed_mask.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <utility>

#include "core/base/error.h"
#include "core/base/hash.h"

namespace revisage {
namespace {

constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr int digit_bits = 5;
constexpr int continues = 1 << digit_bits;

void append_number(std::string& text, std::int64_t number) {
  std::int64_t bits = number < 0 ? (-number << 1) + 1 : number << 1;
  for (; bits >= continues; bits >>= digit_bits) text += digits[continues + bits % continues];
  text += digits[bits];
}

std::int64_t take_number(std::string_view& text) {
  std::int64_t bits = 0;
  for (int shift = 0; shift < 40 && !text.empty(); shift += digit_bits) {
    const std::size_t digit = digits.find(text.front());
    if (digit == std::string_view::npos) break;
    text.remove_prefix(1);
    bits |= static_cast<std::int64_t>(digit % continues) << shift;
    if (digit < continues) return bits % 2 == 1 ? -(bits >> 1) : bits >> 1;
  }
  throw Error("the mask's run lengths are damaged");
}

/// A run is stored as its difference from the run two before, which on a smooth outline is one digit.
std::string encode_runs(const Mask& mask) {
  if (mask.area() == mask.bounds.area()) return {};
  const cv::Mat1b pixels = mask.pixels.isContinuous() ? mask.pixels : mask.pixels.clone();
  const uchar* const end = pixels.data + pixels.total();
  std::string text;
  std::array<std::int64_t, 2> last{};
  int set = 0;
  for (const uchar* start = pixels.data; start != end; set = 1 - set) {
    const uchar* const stop = std::find(start, end, set == 1 ? 0 : 255);
    append_number(text, (stop - start) - std::exchange(last[set], stop - start));
    start = stop;
  }
  return text;
}

/// Calls `on_set_run(start, length)`, and checks that the runs fill `total` pixels exactly.
void decode_runs(std::string_view text, std::int64_t total, const auto& on_set_run) {
  std::array<std::int64_t, 2> last{};
  std::int64_t start = 0;
  for (int set = 0; !text.empty(); set = 1 - set) {
    last[set] += take_number(text);
    if (last[set] < 0 || last[set] > total - start) throw Error("the mask's run lengths exceed its box");
    if (set == 1) on_set_run(start, last[set]);
    start += last[set];
  }
  if (start != total) throw Error("the mask's run lengths do not fill its box");
}

int take_coordinate(std::string_view& text) {
  int value = -1;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  text.remove_prefix(end - text.data());
  if (error != std::errc() || value < 0 || !(text.empty() || text.starts_with(' '))) {
    throw Error("a mask must start with four whole numbers: x, y, width and height");
  }
  if (!text.empty()) text.remove_prefix(1);
  return value;
}

}  // namespace

PackedMask::PackedMask(const Mask& mask) {
  if (!mask.empty()) *this = PackedMask(mask.bounds, encode_runs(mask));
}

PackedMask::PackedMask(cv::Rect bounds, std::string_view runs) : bounds_(bounds) {
  std::string text = std::format("{} {} {} {}", bounds.x, bounds.y, bounds.width, bounds.height);
  if (!runs.empty()) text.append(" ").append(runs);
  runs_start_ = text.size() - runs.size();
  fingerprint_ = Hash().add(text).value();
  text_ = std::make_shared<const std::string>(std::move(text));
}

PackedMask PackedMask::parse(std::string_view text, cv::Size frame) {
  if (text.empty()) return {};
  cv::Rect box;
  for (int* value : {&box.x, &box.y, &box.width, &box.height}) *value = take_coordinate(text);
  if (box.empty() || box.width > frame.width - box.x || box.height > frame.height - box.y) {
    throw Error("the mask's box is empty or reaches outside the picture");
  }
  if (!text.empty()) decode_runs(text, box.area(), [](std::int64_t, std::int64_t) {});
  return {box, text};
}

Mask PackedMask::unpacked() const {
  if (runs().empty()) return Mask::from_box(bounds_);
  cv::Mat1b pixels = cv::Mat1b::zeros(bounds_.size());
  decode_runs(runs(), bounds_.area(), [&](std::int64_t start, std::int64_t length) {
    std::fill_n(pixels.data + start, length, 255);
  });
  return Mask::from_image(pixels, bounds_.tl());
}

}  // namespace revisage
