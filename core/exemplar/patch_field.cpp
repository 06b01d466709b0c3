#include "core/exemplar/patch_field.h"

#include <algorithm>
#include <array>
#include <climits>
#include <ranges>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr int side = ExemplarLevel::patch_side;
constexpr int stride = side / 2;
constexpr int row_bytes = side * 4;
constexpr std::array<float, side> window{0.15F, 0.5F, 0.85F, 1, 1, 0.85F, 0.5F, 0.15F};

/// Gives up once the sum has passed `limit`.
int squared_distance(const cv::Mat4b& picture, cv::Point a, cv::Point b, int limit) {
  int sum = 0;
  for (int y = 0; y < side && sum < limit; ++y) {
    const auto* first = picture.ptr<uchar>(a.y + y, a.x);
    const auto* second = picture.ptr<uchar>(b.y + y, b.x);
    for (int i = 0; i < row_bytes; ++i) {
      const auto difference = static_cast<short>(first[i] - second[i]);
      sum += difference * difference;
    }
  }
  return sum;
}

/// Near patches are likelier to continue the hole's surroundings than far ones that match as well.
int distance_penalty(cv::Point offset) {
  return static_cast<int>(40 * std::sqrt(static_cast<float>(offset.dot(offset))));
}

cv::Mat1b halved_any(const cv::Mat1b& mask) {
  cv::Mat1b half;
  cv::resize(mask(cv::Rect(0, 0, mask.cols / 2 * 2, mask.rows / 2 * 2)), half, {}, 0.5, 0.5, cv::INTER_AREA);
  return half > 0;
}

cv::Mat1b roughness(const cv::Mat3b& picture, const cv::Mat1b& hole) {
  cv::Mat1b grey;
  cv::cvtColor(picture, grey, cv::COLOR_RGB2GRAY);
  cv::Mat range;
  cv::morphologyEx(grey, range, cv::MORPH_GRADIENT, cv::Mat());
  cv::Mat1b near_hole;
  cv::dilate(hole, near_hole, cv::Mat());
  range = cv::min(range, 60);  // An edge is not a texture.
  range.setTo(0, near_hole);
  cv::Mat1b counted = ~near_hole;
  cv::blur(range, range, {5, 5});
  cv::blur(counted, counted, {5, 5});
  cv::divide(range, counted, range, 255);
  return range;
}

}  // namespace

ExemplarLevel ExemplarLevel::from_picture(const cv::Mat3f& colour, const cv::Mat1b& hole,
                                          const cv::Mat1b& unusable) {
  cv::Mat3b bytes;
  colour.convertTo(bytes, CV_8U, 255);
  ExemplarLevel level;
  level.hole = hole > 0;
  level.unusable = unusable.empty() ? level.hole : cv::Mat1b(level.hole | (unusable > 0));
  cv::merge(std::vector<cv::Mat>{bytes, roughness(bytes, level.hole)}, level.picture);
  level.picture.setTo(0, level.hole);
  level.find_sources();
  return level;
}

ExemplarLevel ExemplarLevel::halved() const {
  ExemplarLevel half;
  half.hole = halved_any(hole);
  half.unusable = halved_any(unusable);
  cv::resize(picture(cv::Rect({}, half.hole.size() * 2)), half.picture, half.hole.size(), 0, 0,
             cv::INTER_AREA);
  half.find_sources();
  return half;
}

void ExemplarLevel::find_sources() {
  cv::erode(~unusable, is_source, cv::Mat1b::ones(side, side), {0, 0}, 1, cv::BORDER_CONSTANT, 0);
  cv::findNonZero(is_source, sources);
}

PatchField::PatchField(const ExemplarLevel& level, cv::Mat4b guess)
    : level_(&level), picture_(std::move(guess)) {
  lay_grid();
  const int count = static_cast<int>(level.sources.size());
  for (Match& match : matches_) {
    match.cost = INT_MAX;
    for (int trial = 0; trial < 100; ++trial) consider(match, level.sources[random_.uniform(0, count)]);
    search(match);
  }
}

PatchField::PatchField(const ExemplarLevel& level, const PatchField& coarse)
    : level_(&level), picture_(level.picture.clone()), random_(coarse.random_) {
  lay_grid();
  const cv::Mat1i& cells = coarse.match_of_cell_;
  const cv::Rect inside({}, picture_.size());
  for (Match& match : matches_) {
    // The coarse patch with about the same centre.
    const cv::Point corner = match.target / 2 - cv::Point(side / 4, side / 4);
    const int parent = cells(std::clamp((corner.y + stride / 2) / stride, 0, cells.rows - 1),
                             std::clamp((corner.x + stride / 2) / stride, 0, cells.cols - 1));
    match.source = match.target;
    if (parent >= 0) match.source += 2 * (coarse.matches_[parent].source - coarse.matches_[parent].target);
    if (!inside.contains(match.source) || level.is_source(match.source) == 0) {
      match.source = level.sources[random_.uniform(0, static_cast<int>(level.sources.size()))];
      match.trust *= 1e-3F;
    }
  }
  update_picture();
}

void PatchField::lay_grid() {
  cv::Mat1f depth;
  cv::distanceTransform(level_->hole, depth, cv::DIST_L2, 3);
  cv::Mat1b touches_hole;
  cv::dilate(level_->hole, touches_hole, cv::Mat1b::ones(side, side), {0, 0});
  const cv::Point last(picture_.cols - side, picture_.rows - side);
  match_of_cell_ = cv::Mat1i((last.y + stride - 1) / stride + 1, (last.x + stride - 1) / stride + 1, -1);
  for (int y = 0; y < match_of_cell_.rows; ++y) {
    for (int x = 0; x < match_of_cell_.cols; ++x) {
      const cv::Point target(std::min(x * stride, last.x), std::min(y * stride, last.y));
      if (touches_hole(target) == 0) continue;
      match_of_cell_(y, x) = static_cast<int>(matches_.size());
      const float centre_depth = depth(target + cv::Point(side / 2, side / 2));
      matches_.push_back({.cell = {x, y}, .target = target, .trust = 1 / (1 + centre_depth)});
    }
  }
}

void PatchField::consider(Match& match, cv::Point source) const {
  if (!cv::Rect({}, picture_.size()).contains(source) || level_->is_source(source) == 0) return;
  const int penalty = distance_penalty(source - match.target);
  const int cost = penalty + squared_distance(picture_, match.target, source, match.cost - penalty);
  if (cost >= match.cost) return;
  match.cost = cost;
  match.source = source;
}

void PatchField::search(Match& match) {
  match.cost = INT_MAX;
  consider(match, match.source);
  for (const cv::Point step : {cv::Point(-1, 0), cv::Point(0, -1), cv::Point(1, 0), cv::Point(0, 1)}) {
    const cv::Point cell = match.cell + step;
    if (!cv::Rect({}, match_of_cell_.size()).contains(cell) || match_of_cell_(cell) < 0) continue;
    const Match& neighbour = matches_[match_of_cell_(cell)];
    const cv::Point source = match.target + neighbour.source - neighbour.target;
    if (source != match.source) consider(match, source);
  }
  for (const int radius : {32, 12, 4, 1, 1}) {
    const int right = random_.uniform(-radius, radius + 1);
    consider(match, match.source + cv::Point(right, random_.uniform(-radius, radius + 1)));
  }
}

void PatchField::improve(int rounds) {
  for (int round = 0; round < rounds; ++round) {
    if (round % 2 == 0) {
      for (Match& match : matches_) search(match);
    } else {
      for (Match& match : std::views::reverse(matches_)) search(match);
    }
    update_picture();
  }
}

template <class Pixel>
cv::Mat4f PatchField::weighted_sums(const cv::Mat_<Pixel>& image, cv::Mat1f& weights) const {
  cv::Mat4f sums = cv::Mat4f::zeros(image.size());
  weights = cv::Mat1f::zeros(image.size());
  for (const Match& match : matches_) {
    const float weight = match.trust / static_cast<float>(match.cost + 2000);
    for (int y = 0; y < side; ++y) {
      const Pixel* in = &image(match.source.y + y, match.source.x);
      cv::Vec4f* out = &sums(match.target.y + y, match.target.x);
      float* total = &weights(match.target.y + y, match.target.x);
      for (int x = 0; x < side; ++x) {
        const float share = weight * window[y] * window[x];
        for (int channel = 0; channel < Pixel::channels; ++channel) out[x][channel] += share * in[x][channel];
        total[x] += share;
      }
    }
  }
  return sums;
}

void PatchField::update_picture() {
  cv::Mat1f weights;
  const cv::Mat4f sums = weighted_sums(picture_, weights);
  for (int y = 0; y < picture_.rows; ++y) {
    for (int x = 0; x < picture_.cols; ++x) {
      if (level_->hole(y, x) != 0) picture_(y, x) = sums(y, x) / weights(y, x);
    }
  }
}

cv::Mat3f PatchField::rendered(const cv::Mat3f& colour) const {
  cv::Mat1f weights;
  const cv::Mat4f sums = weighted_sums(colour, weights);
  cv::Mat3f result = colour.clone();
  for (int y = 0; y < result.rows; ++y) {
    for (int x = 0; x < result.cols; ++x) {
      if (weights(y, x) > 0) result(y, x) = cv::Vec3f(sums(y, x).val) / weights(y, x);
    }
  }
  return result;
}

}  // namespace revisage
