#include "core/neural/network_input.h"

#include <cmath>

#include "core/image/stored_mat.h"

namespace revisage {
namespace {

static_assert(nn::uv_side == FaceModel::texture_side);
constexpr std::size_t window_reference_count = 2;
constexpr float typical_error = 1e-3F;

/// A squared error on a logarithmic scale: 0 at 40 dB, 1 at 10 dB.
cv::Mat1f doubt_of(const cv::Mat1f& error) {
  cv::Mat1f logarithm;
  cv::log(cv::max(error, 1e-4F), logarithm);
  return map_pixels([](float value) { return ramp(value, std::log(1e-4F), std::log(1e-1F)); }, logarithm);
}

MaskedImage flipped_and_matched(const MaskedImage& texture) {
  const MaskedImage flipped = mirror_image(texture);
  const cv::Size coarse = texture.size() / 4;
  const cv::Mat3f relight =
      resized(smooth_fill(resized(difference(texture, flipped), coarse)), texture.size());
  return relit(flipped, relight);
}

void add_references(const FaceEvidence& face, nn::Example& example) {
  if (face.others.empty()) return;
  MaskedImage stack;
  cv::Mat1f trust;
  for (const FaceEvidence::Other& other : face.others) {
    stack.push_back(other.texture);
    trust.push_back(std::log(typical_error / other.error));
  }
  example.tensors[nn::uv::references] = to_stored(stack);
  example.tensors[nn::uv::reference_trust] = to_stored(trust);
}

void shorten(nn::Example& example, const std::string& name) {
  const StoredTensor& tensor = example.tensors.at(name);
  const bool is_picture = name != nn::uv::reference_trust && name != nn::window::uv_places;
  cv::Mat shorter;
  stored_mat(example, name, CV_32FC(static_cast<int>(tensor.shape[2])))
      .convertTo(shorter, is_picture ? CV_8U : CV_16F, is_picture ? 255 : 1);
  example.tensors[name] = to_stored(shorter);
}

}  // namespace

nn::Example uv_input(const FaceKit& kit, const HoleEvidence& evidence, const FaceEvidence& face,
                     const Ablation& without) {
  const FaceFit& fit = face.face->fit;
  const UvFace seen = kit.uv.unwrap(*evidence.frame, fit.points);
  const cv::Mat3f model =
      without.model_texture ? smooth_fill(seen.texture) : kit.appearance.synthesise(fit.coefficients);
  const auto unwrapped = [&](const MaskedImage& image) {
    return faded(kit.uv.sample_surface(StoredFrame(image), face.points), seen.valid);
  };
  const Fusion& borrowed = evidence.borrowed.fusion;
  const MaskedImage doubt =
      map_pixels([](float value) { return cv::Vec4f::all(value); }, doubt_of(borrowed.error));
  nn::Example example{
      .tensors = {
          {nn::uv::input, to_stored(seen.texture)},
          {nn::uv::valid, to_stored(seen.valid)},
          {nn::uv::flipped, to_stored(without.flip ? MaskedImage(MaskedImage::zeros(model.size()))
                                                   : flipped_and_matched(seen.texture))},
          {nn::uv::model, to_stored(model)},
          {nn::uv::base, to_stored(seamless_fill(seen.texture, model))},
          {nn::uv::borrowed, to_stored(unwrapped(borrowed.picture))},
          {nn::uv::doubt, to_stored(known_of(unwrapped(doubt)))},
      }};
  if (!without.attention) add_references(face, example);
  return example;
}

nn::Example window_input(const FaceKit& kit, const HoleEvidence& evidence) {
  const Fusion& borrowed = evidence.borrowed.fusion;
  const Fusion& mirrored = evidence.mirrored.fusion;
  cv::Mat doubt;
  cv::merge(
      std::vector<cv::Mat>{doubt_of(borrowed.error), doubt_of(borrowed.spread), doubt_of(mirrored.error)},
      doubt);
  cv::Mat1f skin = cv::Mat1f::zeros(evidence.window.size);
  for (const FaceEvidence& face : evidence.faces) skin = cv::max(skin, warped(kit.uv.skin(), face.uv_places));
  nn::Example example{.tensors = {{nn::window::input, to_stored(evidence.input)},
                                  {nn::window::base, to_stored(smooth_fill(evidence.input))},
                                  {nn::window::borrowed, to_stored(borrowed.picture)},
                                  {nn::window::mirrored, to_stored(mirrored.picture)},
                                  {nn::window::doubt, to_stored(doubt)},
                                  {nn::window::skin, to_stored(skin)}}};
  const std::span references = evidence.borrowed.references;
  MaskedImage stack;
  for (const AlignedReference& reference :
       references.first(std::min(references.size(), window_reference_count))) {
    stack.push_back(reference.picture);
  }
  if (!stack.empty()) example.tensors[nn::window::references] = to_stored(stack);
  return example;
}

nn::Example training_example(const FaceKit& kit, const HoleEvidence& evidence, const MaskedFrame& truth) {
  const HoleWindow& window = evidence.window;
  nn::Example example = window_input(kit, evidence);
  example.tensors[nn::window::truth] = to_stored(view_of(truth, window.frame_from_window, window.size));
  if (!evidence.faces.empty()) {
    const FaceEvidence& face = evidence.faces.front();
    example.tensors.merge(uv_input(kit, evidence, face, {}).tensors);
    example.tensors[nn::uv::truth] = to_stored(kit.uv.unwrap(truth, face.face->fit.points).texture);
    const cv::Mat2f places((face.uv_places + cv::Scalar::all(0.5)) * (2.0 / nn::uv_side) -
                           cv::Scalar::all(1));
    example.tensors[nn::window::uv_places] = to_stored(places);
  }
  for (const auto& entry : example.tensors) shorten(example, entry.first);
  return example;
}

void drop_borrowing(HoleEvidence& evidence) {
  evidence.borrowed = {.fusion = fuse({}, evidence.window.size)};
}

}  // namespace revisage
