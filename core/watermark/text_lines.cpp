#include "core/watermark/text_lines.h"

#include <algorithm>
#include <array>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "core/watermark/pixel_tools.h"

namespace revisage {
namespace {

constexpr int least_slope = 55;
constexpr int least_height = 7;
constexpr std::size_t most_pieces = 600;

bool continues_line(const cv::Rect& line, const cv::Rect& piece) {
  const int lower = std::min(line.height, piece.height);
  const int higher = std::max(line.height, piece.height);
  const int overlap = std::min(line.br().y, piece.br().y) - std::max(line.y, piece.y);
  const int gap = std::max(line.x, piece.x) - std::min(line.br().x, piece.br().x);
  return 2 * overlap > lower && (higher < 3 * lower ? gap < 1.3 * higher : gap < 0.3 * higher);
}

std::vector<cv::Rect> joined_into_lines(std::vector<cv::Rect> pieces) {
  std::ranges::sort(pieces, std::greater(), &cv::Rect::area);
  pieces.resize(std::min(pieces.size(), most_pieces));
  std::vector<cv::Rect> lines;
  while (!pieces.empty()) {
    cv::Rect line = pieces.front();
    const auto absorb = [&](const cv::Rect& piece) {
      if (!continues_line(line, piece)) return false;
      line |= piece;
      return true;
    };
    pieces.erase(pieces.begin());
    while (std::erase_if(pieces, absorb) > 0) {
    }
    lines.push_back(line);
  }
  return lines;
}

bool looks_like_writing(const cv::Mat2s& edges, const cv::Mat1b& chosen) {
  if (chosen.rows < least_height || chosen.cols < chosen.rows) return false;
  std::array<int, 4> facing{};
  int reversals = 0;  // Along the rows: two for each stroke that a row crosses.
  for (int y = 0; y < chosen.rows; ++y) {
    int last_sign = 0;
    for (int x = 0; x < chosen.cols; ++x) {
      if (chosen(y, x) == 0) continue;
      const cv::Vec2s& slope = edges(y, x);
      const int axis = std::abs(slope[0]) >= std::abs(slope[1]) ? 0 : 1;
      const int sign = slope[axis] > 0 ? 1 : -1;
      ++facing[2 * axis + (sign + 1) / 2];
      if (axis == 0 && std::exchange(last_sign, sign) != sign) ++reversals;
    }
  }
  const int count = cv::countNonZero(chosen);
  const double per_row = static_cast<double>(reversals) / chosen.rows;
  return count >= 60 && count > 0.08 * chosen.total() && std::ranges::min(facing) > 0.06 * count &&
         per_row >= 3 && per_row > 0.9 * chosen.cols / chosen.rows;
}

}  // namespace

cv::Mat2s strong_edges(const cv::Mat1b& grey) {
  cv::Mat1s across;
  cv::Mat1s down;
  cv::spatialGradient(grey, across, down, 3, cv::BORDER_REPLICATE);
  const auto strong = [](short x, short y) {
    return x * x + y * y < 16 * least_slope * least_slope ? cv::Vec2s() : cv::Vec2s(x / 4, y / 4);
  };
  return map_pixels(strong, across, down);
}

cv::Mat1b pixels_of(const cv::Mat2s& edges) {
  return map_pixels([](const cv::Vec2s& slope) -> uchar { return (slope[0] | slope[1]) != 0 ? 255 : 0; },
                    edges);
}

std::vector<cv::Rect> text_lines(const cv::Mat2s& edges, const cv::Mat1b& chosen) {
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(dilated(chosen, 1), contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  std::vector<cv::Rect> pieces;
  for (const std::vector<cv::Point>& contour : contours) {
    const cv::Rect piece = cv::boundingRect(contour);
    const bool is_gap = cv::contourArea(contour, true) > 0;
    if (!is_gap && piece.height >= least_height && piece.width >= 4) pieces.push_back(piece);
  }
  std::vector<cv::Rect> lines = joined_into_lines(std::move(pieces));
  std::erase_if(lines, [&](const cv::Rect& line) { return !looks_like_writing(edges(line), chosen(line)); });
  return lines;
}

}  // namespace revisage
