#include "core/classical/exemplar_lle.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "core/classical/patch_fill.h"
#include "core/image/affine.h"
#include "core/numeric/lle.h"

namespace revisage {
namespace {

constexpr int patch_side = 9;
constexpr int neighbour_count = 16;
constexpr std::size_t most_candidates = 900;

/// Corners of whole, known patches near `patch`; further afield if there are few.
std::vector<cv::Point> candidates_near(const cv::Mat1b& is_source, cv::Rect patch) {
  const cv::Rect whole({}, is_source.size());
  std::vector<cv::Point> corners;
  cv::Rect area;
  for (int reach = 14; corners.size() < most_candidates / 3 && area != whole; reach += reach / 2) {
    area = expanded(patch, reach) & whole;
    cv::findNonZero(is_source(area), corners);
  }
  const auto distance = [&](cv::Point corner) {
    return (corner + area.tl() - patch.tl()).dot(corner + area.tl() - patch.tl());
  };
  std::ranges::stable_sort(corners, {}, distance);
  corners.resize(std::min(corners.size(), most_candidates));
  for (cv::Point& corner : corners) corner += area.tl();
  return corners;
}

cv::Mat3f predicted(const cv::Mat3f& picture, const cv::Mat1b& known, cv::Rect patch,
                    const std::vector<cv::Point>& corners) {
  std::vector<int> offsets;  // Of the known values, from the patch's first.
  for (int y = 0; y < patch.height; ++y) {
    for (int x = 0; x < 3 * patch.width; ++x) {
      if (known(patch.y + y, patch.x + x / 3) != 0) offsets.push_back(3 * y * picture.cols + x);
    }
  }
  const float* target = picture(patch.tl()).val;
  std::vector<std::pair<float, int>> ranking;
  for (const cv::Point corner : corners) {
    const float* source = picture(corner).val;
    float distance = 0;
    for (const int offset : offsets)
      distance += (source[offset] - target[offset]) * (source[offset] - target[offset]);
    ranking.emplace_back(distance, ranking.size());
  }
  const int count = std::min(neighbour_count, static_cast<int>(ranking.size()));
  std::ranges::partial_sort(ranking, ranking.begin() + count);

  Eigen::MatrixXf differences(count, offsets.size());
  for (int index = 0; index < count; ++index) {
    const float* source = picture(corners[ranking[index].second]).val;
    for (int value = 0; value < std::ssize(offsets); ++value)
      differences(index, value) = source[offsets[value]] - target[offsets[value]];
  }
  const Eigen::VectorXf weights = lle_weights(differences, {.regularisation = 0.1F});
  cv::Mat3f prediction = cv::Mat3f::zeros(patch.size());
  for (int index = 0; index < count; ++index) {
    cv::scaleAdd(picture({corners[ranking[index].second], patch.size()}), weights[index], prediction,
                 prediction);
  }
  return prediction;
}

}  // namespace

cv::Mat3f fill_by_exemplar_lle(const MaskedImage& image, const cv::Mat1b& wanted, const Task& task) {
  const cv::Mat1b known(known_of(image) > 0.5);
  cv::Mat1b is_source;
  cv::erode(known, is_source, cv::Mat1b::ones(patch_side, patch_side), {0, 0}, 1, cv::BORDER_CONSTANT, 0);
  if (cv::countNonZero(is_source) == 0) return smooth_fill(image);
  const auto predict = [&](const cv::Mat3f& picture, const cv::Mat1b& reached, cv::Rect patch) {
    return predicted(picture, reached, patch, candidates_near(is_source, patch));
  };
  const PatchFill fill = fill_by_patches(colour_of(image), known, wanted, patch_side, predict, task);
  return smooth_fill(masked(fill.picture, ~known & (fill.order == 0)));
}

}  // namespace revisage
