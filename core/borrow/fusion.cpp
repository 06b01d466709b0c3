#include "core/borrow/fusion.h"

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr float tolerated_disagreement = 0.005F;
constexpr float least_detail_share = 0.12F;

cv::Mat1f blurred(const cv::Mat1f& image, int side) {
  cv::Mat1f result;
  cv::blur(image, result, {side, side});
  return result;
}

cv::Mat1f first_weight(const AlignedReference& reference) {
  // A reference fades out towards its own hole, so that no edge shows where another takes over.
  return map_pixels(
      [&](float error, float clear) {
        const float precision = 1e-3F / error;
        return reference.weight * precision * precision * (0.05F + ramp(clear, 0.5F, 1));
      },
      reference.error, blurred(known_of(reference.picture), 5));
}

cv::Mat1f disagreement(const MaskedImage& picture, const cv::Mat3f& mean) {
  return blurred(map_pixels(
                     [](const cv::Vec4f& pixel, const cv::Vec3f& usual) {
                       const cv::Vec3f apart = rgb(pixel) - usual * pixel[3];
                       return apart.dot(apart) / 3;
                     },
                     picture, mean),
                 5);
}

MaskedImage weighted_sum(std::span<const AlignedReference> references, std::span<const cv::Mat1f> weights,
                         cv::Size size) {
  MaskedImage sum = MaskedImage::zeros(size);
  for (std::size_t index = 0; index < references.size(); ++index) {
    sum = map_pixels(
        [](const cv::Vec4f& total, const cv::Vec4f& pixel, float weight) { return total + pixel * weight; },
        sum, references[index].picture, weights[index]);
  }
  return sum;
}

cv::Mat3f mean_of(const MaskedImage& sum) {
  return map_pixels([](const cv::Vec4f& total) { return rgb(total) / std::max(total[3], 1e-20F); }, sum);
}

}  // namespace

cv::Mat1f Fusion::trust(float tolerance) const {
  return map_pixels([&](const cv::Vec4f& pixel,
                        float miss) { return pixel[3] / (1 + miss * miss / (tolerance * tolerance)); },
                    picture, error);
}

Fusion fuse(std::span<const AlignedReference> references, cv::Size size) {
  std::vector<cv::Mat1f> weights;
  for (const AlignedReference& reference : references) weights.push_back(first_weight(reference));
  const cv::Mat3f first_mean = mean_of(weighted_sum(references, weights, size));
  std::vector<cv::Mat1f> disagreements;
  for (std::size_t index = 0; index < references.size(); ++index) {
    disagreements.push_back(disagreement(references[index].picture, first_mean));
    weights[index] /= 1 + disagreements[index] / tolerated_disagreement;
  }

  const MaskedImage sum = weighted_sum(references, weights, size);
  Fusion fusion{.error = cv::Mat1f::zeros(size), .spread = cv::Mat1f::zeros(size)};
  cv::Mat1f known = cv::Mat1f::zeros(size);
  for (std::size_t index = 0; index < references.size(); ++index) {
    const MaskedImage& picture = references[index].picture;
    const cv::Mat1f& share = fusion.shares.emplace_back(
        map_pixels([](float weight, const cv::Vec4f& own,
                      const cv::Vec4f& all) { return weight * own[3] / std::max(all[3], 1e-20F); },
                   weights[index], picture, sum));
    fusion.error += share.mul(references[index].error);
    fusion.spread += share.mul(disagreements[index]);
    known =
        map_pixels([](float most, const cv::Vec4f& own) { return std::max(most, own[3]); }, known, picture);
  }
  fusion.picture = weighted(mean_of(sum), known);
  return fusion;
}

MaskedImage fuse_in_detail(std::span<const AlignedReference> references, const Fusion& fusion,
                           const HoleWindow& window) {
  MaskedImage sum = MaskedImage::zeros(window.area.size());
  for (std::size_t index = 0; index < references.size(); ++index) {
    const AlignedReference& reference = references[index];
    const cv::Mat1f share = window.enlarged(fusion.shares[index]);
    if (cv::norm(share, cv::NORM_INF, window.hole) < least_detail_share) continue;
    const MaskedImage view = sharp_view_at(*reference.source, window.enlarged(reference.places));
    sum = map_pixels(
        [](const cv::Vec4f& total, const cv::Vec4f& pixel, const cv::Vec3f& light, float part) {
          return total + (pixel + cv::Vec4f(light[0], light[1], light[2], 0) * pixel[3]) * part;
        },
        sum, view, cv::Mat3f(window.enlarged(reference.relight)), share);
  }
  return map_pixels(
      [](const cv::Vec4f& total) { return with_weight(unweighted(total), ramp(total[3], 0.02F, 0.3F)); },
      sum);
}

}  // namespace revisage
