#include "core/image/flow.h"

#include <array>
#include <cmath>

#include <opencv2/core/hal/intrin.hpp>
#include <opencv2/imgproc.hpp>

#include "core/image/pixels.h"

namespace revisage {
namespace {

constexpr int smallest_side = 10;
constexpr int warps_per_level = 2;
constexpr int sweeps = 8;
constexpr float over_relaxation = 1.6F;
constexpr float noise = 0.015F;          // Differences of brightness well beyond this are outliers.
constexpr float stiffness = 0.004F;      // Against squared differences of brightness, summed over a cell.
constexpr float edge_of_motion = 0.25F;  // Pixels between neighbouring nodes at which they start to let go.
constexpr float light_freedom = 0.5F;    // The share of a cell's mean difference that is put down to light.

cv::Mat2f halved(const cv::Mat2f& grey) {
  cv::Mat2f half;
  cv::pyrDown(map_pixels([](const cv::Vec2f& p) { return cv::Vec2f(p[0] * p[1], p[1]); }, grey), half);
  return map_pixels([](const cv::Vec2f& p) { return cv::Vec2f(p[0] / std::max(p[1], 1e-6F), p[1]); }, half);
}

cv::Mat4f with_gradient(const cv::Mat2f& grey) {
  cv::Mat4f result(grey.size(), cv::Vec4f());
  for (int y = 0; y < grey.rows; ++y) {
    const cv::Vec2f* above = grey[std::max(y - 1, 0)];
    const cv::Vec2f* row = grey[y];
    const cv::Vec2f* below = grey[std::min(y + 1, grey.rows - 1)];
    for (int x = 0; x < grey.cols; ++x) {
      const cv::Vec2f& left = row[std::max(x - 1, 0)];
      const cv::Vec2f& right = row[std::min(x + 1, grey.cols - 1)];
      const float known = std::min({row[x][1], left[1], right[1], above[x][1], below[x][1]});
      result(y, x) = {row[x][0], ramp(known, 0.6F, 1), (right[0] - left[0]) / 2,
                      (below[x][0] - above[x][0]) / 2};
    }
  }
  return result;
}

std::vector<cv::Mat4f> pyramid(cv::Mat2f grey, int finest_level) {
  std::vector<cv::Mat4f> levels;
  for (int level = 0;; ++level) {
    const bool last = std::min(grey.rows, grey.cols) < 2 * smallest_side;
    levels.push_back(level >= finest_level || last ? with_gradient(grey) : cv::Mat4f());
    if (last) return levels;
    grey = halved(grey);
  }
}

/// One cell's normal equations: [xx xy; xy yy] * flow = (x, y).
struct Cell {
  float xx = 0, xy = 0, yy = 0, x = 0, y = 0;
};

using Lanes = cv::v_float32x4;

/// Brightness, known and the two slopes, each of four pixels side by side.
using FourPixels = std::array<Lanes, 4>;

template <class Pixel>
CV_ALWAYS_INLINE FourPixels four_of(const Pixel& pixel) {
  FourPixels parts;
  cv::v_transpose4x4(pixel(0), pixel(1), pixel(2), pixel(3), parts[0], parts[1], parts[2], parts[3]);
  return parts;
}

Cell measure(const cv::Mat4f& source, const cv::Mat4f& other, const cv::Mat2f& flow, cv::Rect area,
             const cv::Vec2f& node) {
  const auto all = [](float value) { return cv::v_setall_f32(value); };
  std::array<Lanes, 9> sums;
  sums.fill(all(0));
  for (int y = area.y; y < area.br().y; ++y) {
    for (int x = area.x; x < area.br().x; x += 4) {
      const int count = area.br().x - x;
      const FourPixels here =
          four_of([&](int i) { return i < count ? cv::v_load(source[y][x + i].val) : all(0); });
      if (!cv::v_check_any(cv::v_gt(here[1], all(0)))) continue;
      const FourPixels there = four_of([&](int i) {
        if (i >= count) return all(0);
        const cv::Vec2f& offset = flow[y][x + i];
        return cv::v_load(sample(other, {x + i + offset[0], y + offset[1]}).val);
      });
      const Lanes error = cv::v_sub(there[0], here[0]);
      const Lanes dx = cv::v_mul(cv::v_add(here[2], there[2]), all(0.5F));
      const Lanes dy = cv::v_mul(cv::v_add(here[3], there[3]), all(0.5F));
      const Lanes weight = cv::v_and(
          cv::v_ge(there[1], all(0.9F)),
          cv::v_div(cv::v_mul(here[1], all(noise)), cv::v_sqrt(cv::v_fma(error, error, all(noise * noise)))));
      const Lanes across = cv::v_mul(weight, dx);
      const Lanes down = cv::v_mul(weight, dy);
      sums = {cv::v_fma(across, dx, sums[0]),   cv::v_fma(across, dy, sums[1]),
              cv::v_fma(down, dy, sums[2]),     cv::v_fma(across, error, sums[3]),
              cv::v_fma(down, error, sums[4]),  cv::v_add(weight, sums[5]),
              cv::v_add(across, sums[6]),       cv::v_add(down, sums[7]),
              cv::v_fma(weight, error, sums[8])};
    }
  }
  const auto sum = [&](int index) { return cv::v_reduce_sum(sums[index]); };
  Cell cell{sum(0), sum(1), sum(2), -sum(3), -sum(4)};
  const float total = sum(5), mean_x = sum(6), mean_y = sum(7), mean_error = sum(8);
  const float light = light_freedom / std::max(total, 1e-6F);
  cell.xx -= light * mean_x * mean_x;
  cell.xy -= light * mean_x * mean_y;
  cell.yy -= light * mean_y * mean_y;
  cell.x += light * mean_x * mean_error + cell.xx * node[0] + cell.xy * node[1];
  cell.y += light * mean_y * mean_error + cell.xy * node[0] + cell.yy * node[1];
  return cell;
}

/// Successive over-relaxation of the cells' equations, each tied to its four neighbours.
void relax(const std::vector<Cell>& cells, float smoothness, cv::Mat2f& nodes) {
  cv::Mat2f padded;
  cv::copyMakeBorder(nodes, padded, 1, 1, 1, 1, cv::BORDER_REPLICATE);
  const int stride = padded.cols;
  struct Node {
    int index;
    cv::Vec4f links;
    cv::Vec2f pull;
    cv::Matx22f inverse;
  };
  std::vector<Node> system;
  system.reserve(cells.size());
  cv::Vec2f* flow = padded[0];
  const auto link = [&](bool exists, int a, int b) {
    const cv::Vec2f step = flow[a] - flow[b];
    return exists ? stiffness * smoothness / std::sqrt(1 + step.dot(step) / (edge_of_motion * edge_of_motion))
                  : 0;
  };
  for (int colour = 0; colour < 2; ++colour) {  // Red-black order lets the processor overlap nodes.
    for (int y = 0; y < nodes.rows; ++y) {
      for (int x = (y + colour) % 2; x < nodes.cols; x += 2) {
        const int i = (y + 1) * stride + x + 1;
        const Cell& cell = cells[y * nodes.cols + x];
        const cv::Vec4f links(link(x > 0, i, i - 1), link(x + 1 < nodes.cols, i, i + 1),
                              link(y > 0, i, i - stride), link(y + 1 < nodes.rows, i, i + stride));
        const float tie = links[0] + links[1] + links[2] + links[3] + 1e-6F;
        const float scale = 1 / ((cell.xx + tie) * (cell.yy + tie) - cell.xy * cell.xy);
        system.push_back({i,
                          links,
                          {cell.x, cell.y},
                          cv::Matx22f(cell.yy + tie, -cell.xy, -cell.xy, cell.xx + tie) * scale});
      }
    }
  }
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (const auto& [i, links, pull, inverse] : system) {
      const cv::Vec2f sum = pull + flow[i - 1] * links[0] + flow[i + 1] * links[1] +
                            flow[i - stride] * links[2] + flow[i + stride] * links[3];
      flow[i] += (cv::Vec2f(inverse * sum) - flow[i]) * over_relaxation;
    }
  }
  nodes = padded(cv::Rect({1, 1}, nodes.size())).clone();
}

cv::Mat2f dense(const cv::Mat2f& nodes, int spacing, cv::Size size) {
  cv::Mat2f flow;
  cv::resize(nodes, flow, nodes.size() * spacing, 0, 0, cv::INTER_LINEAR);
  return flow(cv::Rect({}, size));
}

void refine(const cv::Mat4f& source, const cv::Mat4f& other, const FlowOptions& options, cv::Mat2f& nodes) {
  const cv::Mat2f flow = dense(nodes, options.cell, source.size());
  const cv::Rect whole({}, source.size());
  std::vector<Cell> cells;
  cells.reserve(nodes.total());
  for (int y = 0; y < nodes.rows; ++y) {
    for (int x = 0; x < nodes.cols; ++x) {
      const cv::Rect area(x * options.cell, y * options.cell, options.cell, options.cell);
      cells.push_back(measure(source, other, flow, area & whole, nodes(y, x)));
    }
  }
  relax(cells, options.smoothness, nodes);
}

}  // namespace

cv::Mat2f grey_of(const MaskedImage& image) {
  return map_pixels([](const cv::Vec4f& p) { return cv::Vec2f(brightness(p) / std::max(p[3], 1e-6F), p[3]); },
                    image);
}

FlowSource::FlowSource(const cv::Mat2f& grey, FlowOptions options)
    : options_(options), size_(grey.size()), levels_(pyramid(grey, options.finest_level)) {}

cv::Mat2f FlowSource::flow_to(const cv::Mat2f& other) const {
  CV_Assert(other.size() == size_);
  const std::vector<cv::Mat4f> others = pyramid(other, options_.finest_level);
  cv::Mat2f nodes;
  int level = static_cast<int>(levels_.size()) - 1;
  for (; level >= 0 && !levels_[level].empty(); --level) {
    const cv::Size count =
        (levels_[level].size() + cv::Size(options_.cell - 1, options_.cell - 1)) / options_.cell;
    nodes = nodes.empty() ? cv::Mat2f(count, cv::Vec2f()) : cv::Mat2f(dense(nodes, 2, count) * 2);
    // Coarse levels are cheap, and have the farthest to go.
    for (int warp = 0; warp < warps_per_level + level; ++warp)
      refine(levels_[level], others[level], options_, nodes);
  }
  const int scale = 1 << (level + 1);
  return dense(cv::Mat2f(nodes * scale), options_.cell * scale, size_);
}

}  // namespace revisage
