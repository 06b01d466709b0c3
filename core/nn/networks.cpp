#include "core/nn/networks.h"

#include <functional>

#include "core/nn/attention.h"
#include "core/nn/region_fill.h"

namespace revisage::nn {
namespace {

constexpr int uv_patch = 4;
constexpr int window_patch = 8;
constexpr int key_channels = 16;
constexpr double least_known = 1e-3;

/// Takes out each picture's mean colour and contrast, so that the networks treat dark and bright alike.
class Levels {
 public:
  explicit Levels(const Tensor& base)
      : base_(base),
        mean_(base.mean({2, 3}, true)),
        contrast_((base - mean_).abs().mean({1, 2, 3}, true) * 1.5 + 0.03) {}

  Tensor plain(const Tensor& colour) const { return (colour - mean_) / contrast_; }
  Tensor masked(const Tensor& image) const {
    const auto lifted = [&](const Tensor& level) { return image.dim() == 5 ? level.unsqueeze(1) : level; };
    return at::cat({at::addcmul(weighted_colour(image), known(image), lifted(mean_), -1) / lifted(contrast_),
                    known(image)},
                   -3);
  }
  /// How far an offered picture is from the base, where it is known.
  Tensor offset(const Tensor& image) const {
    return (weighted_colour(image) / known(image).clamp_min(least_known) - base_) *
           (known(image) > least_known);
  }
  const Tensor& base() const { return base_; }
  const Tensor& contrast() const { return contrast_; }

 private:
  Tensor base_;
  Tensor mean_;
  Tensor contrast_;
};

/// A picture that a network may copy from.
struct Offer {
  Tensor offset;
  Tensor known;
};

using Step = std::function<Tensor(const Tensor&)>;
struct Hooks {
  Step encoded_quarter = std::identity();
  Step bottleneck = std::identity();
  Step decoded_eighth = std::identity();
  Step decoded_quarter = std::identity();
};

Tensor joined(const Layers& layers, const Tensor& coarse, const Tensor& skip) {
  return skip + at::upsample_nearest2d(layers.convolve(coarse, {.outputs = skip.size(1), .kernel = 1}),
                                       {skip.size(2), skip.size(3)});
}

/// The gated encoder and decoder that both stages have. It gives features at half size.
Tensor encode_and_decode(const Layers& layers, const Tensor& input, std::int64_t width, const Hooks& hooks) {
  const auto halve = [&](const std::string& name, const Tensor& features, std::int64_t channels) {
    const Tensor smaller =
        (layers / name / "down").convolve(features, {.outputs = channels, .kernel = 2, .stride = 2});
    return (layers / name).gated_block(smaller);
  };
  const Tensor half = activate(
      (layers / "stem")
          .convolve(input.to(quick_type(input.device()), false, false, at::MemoryFormat::ChannelsLast),
                    {.outputs = width, .kernel = 2, .stride = 2, .gain = 1.4}));
  const Tensor quarter = hooks.encoded_quarter(halve("quarter", half, 2 * width));
  const Tensor eighth = halve("eighth", quarter, 3 * width);
  Tensor features = hooks.bottleneck(halve("sixteenth", eighth, 4 * width));
  features = (layers / "wide").gated_block(features, 2);
  features = (layers / "deep").gated_block(features);
  features = (layers / "up_eighth")
                 .gated_block(hooks.decoded_eighth(joined(layers / "to_eighth", features, eighth)));
  features = (layers / "up_quarter")
                 .gated_block(hooks.decoded_quarter(joined(layers / "to_quarter", features, quarter)));
  return activate(
      (layers / "up_half").convolve(joined(layers / "to_half", features, half), {.outputs = width}));
}

/// The head gives three channels of correction, then a logit for each offer against the base.
/// `base_change` may be undefined.
Completion blended(const Layers& layers, const Tensor& features, const Tensor& input, const Levels& levels,
                   const std::vector<Offer>& offers, const Tensor& base_change = {}) {
  const Tensor head =
      (layers / "head")
          .convolve(features, {.outputs = 4 * (3 + std::ssize(offers)), .kernel = 1, .gain = 0.05});
  const std::vector<Tensor> parts =
      at::pixel_shuffle(head.contiguous().to(at::kFloat), 2).split_with_sizes({3, std::ssize(offers)}, 1);
  std::vector<Tensor> shown;
  shown.reserve(offers.size());
  for (const Offer& offer : offers) shown.push_back(offer.known);
  const Tensor strengths = (parts[1] * 2).clamp_max(10).exp() * at::cat(shown, 1);
  const Tensor base_share = (strengths.sum(1, true) + 1).reciprocal();
  const Tensor gates = strengths * base_share;
  Tensor picture = at::addcmul(levels.base(), parts[0], levels.contrast());
  if (base_change.defined()) picture = at::addcmul(picture, base_share, base_change);
  for (std::size_t index = 0; const Tensor& gate : gates.split(1, 1))
    picture = at::addcmul(picture, gate, offers[index++].offset);
  return {at::addcmul(weighted_colour(input), 1 - known(input), picture), gates};
}

/// batch x references x rows x columns x (4 * side * side), from masked pictures.
Tensor patches_of(const Tensor& pictures, int side) {
  return at::pixel_unshuffle(pictures, side).permute({0, 1, 3, 4, 2}).contiguous();
}

Tensor known_logits(const Tensor& patches) {
  const std::int64_t area = patches.size(-1) / 4;
  return 4 * (patches.narrow(-1, 3 * area, area).mean(-1) + 0.01).log();
}

struct Span {
  std::int64_t start;
  std::int64_t length;
};

/// The part of a grid's `side` that holds `positions` and `reach` around them.
Span span_around(const Tensor& positions, std::int64_t reach, std::int64_t side) {
  if (positions.numel() == 0) return {0, 1};
  const std::int64_t start = std::max<std::int64_t>(positions.min().item<std::int64_t>() - reach, 0);
  return {start, std::min(positions.max().item<std::int64_t>() + reach + 1, side) - start};
}

struct Recalled {
  Tensor features;  ///< To add to the decoder's.
  Offer offer;
  Tensor attention;
};

/// The references' patches are themselves the values, so attention both informs the decoder and gives a
/// picture.
Recalled recall(const Layers& layers, const Tensor& features, const UvInput& uv, const Levels& levels,
                int window) {
  const Tensor grid = features.permute({0, 2, 3, 1});
  const Tensor shown = known(uv.references).flatten(1).amax(1) > 0;
  const Tensor masked_points = at::avg_pool2d(uv.valid - known(uv.input), uv_patch).squeeze(1) > 0.02;
  const Tensor places = (masked_points & shown.view({-1, 1, 1})).nonzero();
  const Tensor index =
      (places.select(1, 0) * grid.size(1) + places.select(1, 1)) * grid.size(2) + places.select(1, 2);

  // Only the part of the references that some window covers is embedded.
  const Span rows = span_around(places.select(1, 1), window / 2, grid.size(1));
  const Span columns = span_around(places.select(1, 2), window / 2, grid.size(2));
  const auto in_reach = [&](const Tensor& pictures) {
    return pictures.narrow(-2, rows.start * uv_patch, rows.length * uv_patch)
        .narrow(-1, columns.start * uv_patch, columns.length * uv_patch);
  };
  const Tensor references = in_reach(uv.references);

  // Less the base, a patch shows how the reference differs from the target, which is what makes a key.
  const Tensor offsets =
      at::addcmul(weighted_colour(references), known(references), in_reach(uv.base).unsqueeze(1), -1) /
      levels.contrast().unsqueeze(1);
  const Tensor patches = patches_of(at::cat({offsets, known(references)}, 2), uv_patch);
  const Memory memory{
      (layers / "key").linear(activate((layers / "embed").linear(patches, 2 * key_channels)), key_channels),
      patches, known_logits(patches) + uv.reference_trust.view({-1, patches.size(1), 1, 1})};
  const Tensor queries =
      (layers / "query").linear(grid.flatten(0, 2).index_select(0, index).to(at::kFloat), key_channels, 0.1);
  const Attended attended = frame_wise_attention(
      queries, places - at::tensor({std::int64_t{0}, rows.start, columns.start}, places.options()), memory,
      window, 4 * (layers / "falloff").parameter({1}, 1));

  const auto scattered = [&](const Tensor& rows) {
    const Tensor all =
        at::zeros({grid.numel() / grid.size(3), rows.size(1)}, rows.options()).index_copy(0, index, rows);
    return all.view({grid.size(0), grid.size(1), grid.size(2), -1}).permute({0, 3, 1, 2});
  };
  const Tensor picture = at::pixel_shuffle(scattered(attended.values).contiguous(), uv_patch);
  return {scattered((layers / "output").linear(attended.values, features.size(1), 0.5).type_as(features)),
          {weighted_colour(picture) / known(picture).clamp_min(0.05) * levels.contrast(), known(picture)},
          scattered(attended.weights.detach().sum(2))};
}

}  // namespace

UvInput UvInput::of(std::span<const Example> examples, at::Device device) {
  const auto image = [&](const char* name) { return stacked(examples, name, device); };
  return {image(uv::input),
          image(uv::valid),
          image(uv::flipped),
          image(uv::model),
          image(uv::base),
          image(uv::borrowed),
          image(uv::doubt),
          stacked_references(examples, uv::references, uv_side, device),
          stacked_references(examples, uv::reference_trust, 1, device)};
}

UvInput UvInput::mirror_image() const {
  return {mirror_of(input),    mirror_of(valid), mirror_of(flipped),    mirror_of(model), mirror_of(base),
          mirror_of(borrowed), mirror_of(doubt), mirror_of(references), reference_trust};
}

WindowInput WindowInput::mirror_image() const {
  return {mirror_of(input), mirror_of(base),       mirror_of(borrowed), mirror_of(mirrored),
          mirror_of(doubt), mirror_of(references), mirror_of(skin)};
}

WindowInput WindowInput::of(std::span<const Example> examples, at::Device device) {
  const auto image = [&](const char* name) { return stacked(examples, name, device); };
  const Tensor input = image(window::input);
  return {input,
          image(window::base),
          image(window::borrowed),
          image(window::mirrored),
          image(window::doubt),
          stacked_references(examples, window::references, input.size(2), device),
          image(window::skin)};
}

Completion complete_uv(Weights& weights, const NetworkSettings& settings, const UvInput& uv) {
  const Layers layers(weights, "uv");
  const Levels levels(uv.base);
  std::vector<Offer> offers{{levels.offset(uv.borrowed), known(uv.borrowed)},
                            {levels.offset(uv.flipped), known(uv.flipped)}};
  const Tensor input =
      at::cat({levels.plain(uv.base), known(uv.input), uv.valid, (uv.model - uv.base) / levels.contrast(),
               offers[1].offset / levels.contrast(), offers[1].known, offers[0].offset / levels.contrast(),
               offers[0].known, uv.doubt},
              1);
  Recalled recalled{.offer = {at::zeros_like(uv.base), at::zeros_like(uv.valid)}};
  Hooks hooks;
  // UV maps are aligned, so a place says what to expect there, and its mirror image is where to look.
  hooks.encoded_quarter = [&](const Tensor& features) {
    return features + (layers / "place")
                          .parameter({1, features.size(1), features.size(2), features.size(3)}, 0)
                          .type_as(features);
  };
  hooks.bottleneck = [&](const Tensor& features) {
    return features +
           (layers / "twin")
               .convolve(features.flip(3), {.outputs = features.size(1), .kernel = 1, .gain = 0.5}) +
           (layers / "region")
               .parameter({1, features.size(1), features.size(2), features.size(3)}, 0)
               .type_as(features);
  };
  hooks.decoded_quarter = [&](const Tensor& features) {
    if (!uv.references.defined()) return features;
    recalled = recall(layers / "attention", features, uv, levels, settings.attention_window);
    return features + recalled.features;
  };
  const Tensor features = encode_and_decode(layers, input, settings.width, hooks);
  offers.push_back(recalled.offer);
  Completion completion = blended(layers, features, uv.input, levels, offers);
  const std::vector<Tensor> gates = completion.gates.detach().split(1, 1);
  return {completion.picture, at::cat({gates[0] + gates[2], gates[1]}, 1), recalled.attention};
}

Tensor back_projection(const Tensor& maps, const Tensor& places) {
  const Tensor on_face = (places.abs().amax(1, true) < 1).to(maps.dtype());
  const Tensor rendered = at::grid_sampler(maps, places.permute({0, 2, 3, 1}), /*interpolation_mode=*/0,
                                           /*padding_mode=*/1, false);
  return at::cat({rendered * on_face, on_face}, 1);
}

Completion refine_window(Weights& weights, const NetworkSettings& settings, const WindowInput& window,
                         const Tensor& face) {
  const Layers layers(weights, "window");
  const Levels levels(window.base);
  std::vector<Offer> offers;
  std::vector<Tensor> channels{levels.plain(window.base), known(window.input), window.doubt, window.skin};
  for (const Tensor& image : {window.borrowed, window.mirrored, face}) {
    offers.push_back({levels.offset(image), known(image)});
    channels.insert(channels.end(), {offers.back().offset / levels.contrast(), known(image)});
  }
  Hooks hooks;
  hooks.decoded_eighth = [&](const Tensor& features) {
    const Layers attention = layers / "attention";
    Tensor pictures = window.input.unsqueeze(1);
    if (window.references.defined()) pictures = at::cat({pictures, window.references}, 1);
    const Tensor patches = patches_of(levels.masked(pictures), window_patch);
    const Tensor embedded = (attention / "embed").linear(patches, 2 * settings.width);
    const Memory memory{(attention / "key").linear(activate(embedded), key_channels), embedded,
                        known_logits(patches)};
    const Tensor queries =
        (attention / "query").linear(features.permute({0, 2, 3, 1}).to(at::kFloat), key_channels, 0.1);
    const Tensor values =
        mask_wise_attention(queries, memory, (attention / "falloff").parameter({1}, 1).abs());
    const Tensor masked_points = at::avg_pool2d(known(window.input), window_patch) < 0.99;
    const Tensor change = (attention / "output").linear(values, features.size(1), 0.3).permute({0, 3, 1, 2});
    return features + (change * masked_points).type_as(features);
  };
  const Tensor features = encode_and_decode(layers, at::cat(channels, 1), settings.width, hooks);
  const Tensor regions =
      (layers / "regions").convolve(features, {.outputs = region_count, .kernel = 1, .gain = 0.7});
  return blended(layers, features, window.input, levels, offers, change_by_regions(window.input, regions));
}

}  // namespace revisage::nn
