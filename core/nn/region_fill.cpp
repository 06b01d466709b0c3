#include "core/nn/region_fill.h"

namespace revisage::nn {
namespace {

constexpr double coarser_weight = 0.2;

Tensor enlarged_like(const Tensor& image, const Tensor& model) {
  return at::upsample_bilinear2d(image, {model.size(2), model.size(3)}, false);
}

/// A blur that is narrow, but reaches everywhere.
Tensor spread_far(const Tensor& image, int halvings) {
  if (halvings == 0) return image;
  const Tensor coarser = spread_far(at::avg_pool2d(image, 2, 2, 0, true), halvings - 1);
  return at::add(image, enlarged_like(coarser, image), coarser_weight);
}

/// The known pixels' colours near each place, for each region: batch x regions x 3 x rows x columns.
Tensor colours_within(const Tensor& picture, const Tensor& shares) {
  const Tensor parts = (picture.unsqueeze(1) * shares.unsqueeze(2)).flatten(1, 2);
  const Tensor sums = spread_far(at::avg_pool2d(parts, 2), 4).unflatten(1, {shares.size(1), 4});
  const Tensor colours = weighted_colour(sums) / (known(sums) + 1e-9);
  return enlarged_like(colours.flatten(1, 2), picture).unflatten(1, {shares.size(1), 3});
}

}  // namespace

Tensor change_by_regions(const Tensor& picture, const Tensor& logits) {
  const Tensor half = at::avg_pool2d(picture, 2);
  const Tensor shares = (logits.to(at::kFloat).contiguous() * 2).softmax(1);
  const Tensor change = (colours_within(half, shares) * shares.unsqueeze(2)).sum(1) -
                        colours_within(half, at::ones_like(known(half))).squeeze(1);
  return enlarged_like(change, picture);
}

}  // namespace revisage::nn
