#include "core/neural/hole_filler.h"

#include <opencv2/imgproc.hpp>

#include "core/image/stored_mat.h"
#include "core/neural/fine_detail.h"
#include "core/neural/plain_ground.h"
#include "core/neural/twin_eye.h"

namespace revisage {
namespace {

constexpr float invented_shape_share = 0.6F;
constexpr float invented_texture_share = 0.85F;

/// A completed window, and the shares of it that came from borrowed, mirrored and back-projected pixels.
struct Blend {
  cv::Mat3f picture;
  cv::Mat3f gates;
};

nn::Example completed_uv(const nn::Inpainter& networks, nn::Example example, const Ablation& without) {
  if (without.networks || without.stage_one) {
    example.tensors[nn::uv::output] = example.tensors.at(nn::uv::base);
    example.tensors[nn::uv::gates] = to_stored(cv::Mat2f::zeros(nn::uv_side, nn::uv_side));
  } else {
    example.tensors.merge(networks.complete_uv(example, without.attention_window).tensors);
  }
  return example;
}

/// The faces' completed textures, drawn where the faces are.
struct BackProjection {
  MaskedImage in_window;
  MaskedImage in_area;
  cv::Mat2f gates;  ///< The shares of the window that Stage I borrowed and mirrored.
};

/// Adds Stage I's tensors for each face to `completed`.
BackProjection back_projected(const FaceKit& kit, const nn::Inpainter& networks, const HoleEvidence& evidence,
                              const Ablation& without, std::vector<nn::Example>& completed) {
  const HoleWindow& window = evidence.window;
  BackProjection result{MaskedImage::zeros(window.size), MaskedImage::zeros(window.area.size()),
                        cv::Mat2f::zeros(window.size)};
  for (const FaceEvidence& face : evidence.faces) {
    const nn::Example& tensors =
        completed.emplace_back(completed_uv(networks, uv_input(kit, evidence, face, without), without));
    const MaskedImage texture = wholly_known(stored_mat(tensors, nn::uv::output, CV_32FC3));
    const cv::Mat1b owned = face.share > 0;
    warped(texture, face.uv_places).copyTo(result.in_window, owned);
    warped(cv::Mat2f(stored_mat(tensors, nn::uv::gates, CV_32FC2)), face.uv_places)
        .copyTo(result.gates, owned);
    kit.uv.render(texture, mapped(face.face->fit.points, {.offset = -window.area.tl()}), window.area.size())
        .copyTo(result.in_area, window.enlarged(owned));
  }
  return result;
}

/// In place of Stage II: borrowed pixels, then the mirror, then the face's texture, each as far as it
/// matches.
Blend blend_by_rule(const HoleEvidence& evidence, const MaskedImage& face, const cv::Mat1f& skin) {
  const Fusion& borrowed = evidence.borrowed.fusion;
  const Fusion& mirrored = evidence.mirrored.fusion;
  const cv::Mat3f gates = map_pixels(
      [](float first, float second, const cv::Vec4f& third, float on_skin) {
        return cv::Vec3f(first, (1 - first) * second,
                         (1 - first) * (1 - second) * third[3] * (0.4F + 0.6F * on_skin));
      },
      borrowed.trust(), mirrored.trust(0.004F), face, skin);
  const cv::Mat3f picture = map_pixels(
      [](const cv::Vec3f& gate, const cv::Vec4f& a, const cv::Vec4f& b, const cv::Vec4f& c,
         const cv::Vec3f& rest) {
        return unweighted(a) * gate[0] + unweighted(b) * gate[1] + unweighted(c) * gate[2] +
               rest * (1 - gate[0] - gate[1] - gate[2]);
      },
      gates, borrowed.picture, mirrored.picture, face, smooth_fill(evidence.input));
  return {over(evidence.input, picture), gates};
}

Blend blend(const nn::Inpainter& networks, const HoleEvidence& evidence, nn::Example example,
            const MaskedImage& face, const Ablation& without) {
  if (without.networks) return blend_by_rule(evidence, face, stored_mat(example, nn::window::skin, CV_32F));
  example.tensors[nn::window::face] = to_stored(face);
  const nn::Example result = networks.refine_window(example);
  return {stored_mat(result, nn::window::output, CV_32FC3), stored_mat(result, nn::window::gates, CV_32FC3)};
}

/// What `fine`, over the window's area, has beyond the same picture at the window's scale.
MaskedImage detail_of(const MaskedImage& fine, const MaskedImage& coarse, const HoleWindow& window) {
  return difference(fine, window.enlarged(coarse));
}

/// The networks know little of backgrounds, so where nothing was seen a key frame's invented one is mixed in.
cv::Mat3f with_invented_background(const cv::Mat3f& guess, const HoleEvidence& evidence) {
  const auto& [references, fusion] = evidence.invented;
  if (references.empty()) return guess;
  cv::Mat1f unseen = cv::Mat1f(1 - known_of(over(evidence.input, evidence.borrowed.fusion.picture)));
  for (const FaceEvidence& face : evidence.faces) {
    unseen = map_pixels([](float share, float on_head) { return share * ramp(on_head, 1, 0.9F); }, unseen,
                        face.share);
  }
  cv::blur(unseen, unseen, {5, 5});
  const HoleWindow& window = evidence.window;
  const MaskedImage invented = fuse_in_detail(references, fusion, window);
  // Most of its texture, but less of its shapes, which are as much a guess as the networks' are.
  const MaskedImage change = difference(invented, wholly_known(guess));
  MaskedImage shapes;
  cv::blur(change, shapes, cv::Size(1, 1) * (2 * cvRound(2 * window.step()) + 1));
  return map_pixels(
      [&](const cv::Vec3f& colour, const cv::Vec4f& all, const cv::Vec4f& broad, float share) {
        return colour + rgb(broad * invented_shape_share + (all - broad) * invented_texture_share) * share;
      },
      guess, change, shapes, cv::Mat1f(window.enlarged(unseen)));
}

/// The largest share of each pixel of the area that one reference gave.
cv::Mat1f single_source_share(const HoleEvidence& evidence, const cv::Mat3f& gates) {
  cv::Mat1f largest = cv::Mat1f::zeros(evidence.window.size);
  for (const cv::Mat1f& share : evidence.borrowed.fusion.shares) largest = cv::max(largest, share);
  return map_pixels([](const cv::Vec3f& gate, float share) { return std::max(gate[0] * share, gate[1]); },
                    gates, cv::Mat1f(evidence.window.enlarged(largest)));
}

PixelSource main_source(const cv::Vec3f& gates) {
  if (gates[0] + gates[1] < 0.5F) return PixelSource::generated;
  return gates[0] >= gates[1] ? PixelSource::borrowed : PixelSource::mirrored;
}

}  // namespace

FilledHole fill_hole(const FaceKit& kit, const nn::Inpainter& networks, const HoleEvidence& evidence,
                     const Ablation& without) {
  const HoleWindow& window = evidence.window;
  FilledHole filled;
  const auto [face, fine_face, face_gates] = back_projected(kit, networks, evidence, without, filled.faces);

  nn::Example offered = window_input(kit, evidence);
  const cv::Mat1f skin = stored_mat(offered, nn::window::skin, CV_32F).clone();
  const Blend coarse = blend(networks, evidence, std::move(offered), face, without);
  // What Stage I copied counts as copied, also where Stage II takes it from the back-projection.
  const cv::Mat3f coarse_gates = map_pixels(
      [](const cv::Vec3f& gate, const cv::Vec2f& inner) {
        return cv::Vec3f(gate[0] + gate[2] * inner[0], gate[1] + gate[2] * inner[1],
                         gate[2] * (1 - inner[0] - inner[1]));
      },
      coarse.gates, face_gates);
  cv::Mat3f gates = window.enlarged(coarse_gates);
  cv::Mat3f guess = window.enlarged(coarse.picture);
  const auto add_detail = [&](int gate, const MaskedImage& fine, const MaskedImage& offered) {
    guess = map_pixels([&](const cv::Vec3f& colour, const cv::Vec3f& shares,
                           const cv::Vec4f& detail) { return colour + rgb(detail) * shares[gate]; },
                       guess, gates, detail_of(fine, offered, window));
  };
  const auto in_detail = [&](const Borrowing& from) {
    return fuse_in_detail(from.references, from.fusion, window);
  };
  if (!evidence.borrowed.references.empty())
    add_detail(0, in_detail(evidence.borrowed), evidence.borrowed.fusion.picture);
  if (!evidence.faces.empty()) {
    const MaskedImage mirrored = in_detail(evidence.mirrored);
    add_detail(1, mirrored, evidence.mirrored.fusion.picture);
    add_detail(2, fine_face, face);
    if (const MaskedImage twins = twin_eyes(kit, evidence, mirrored); !twins.empty()) {
      guess = with_twin_eyes(guess, twins);
      gates =
          map_pixels([](const cv::Vec3f& gate,
                        const cv::Vec4f& twin) { return gate * (1 - twin[3]) + cv::Vec3f(0, twin[3], 0); },
                     gates, twins);
    }
  }

  guess = kept_plain(with_invented_background(guess, evidence), evidence,
                     map_pixels([](const cv::Vec3f& gate) { return gate[0]; }, coarse_gates), skin);

  const MaskedImage seen = evidence.frame->read(window.area, 1);
  filled.patch = {window.area,
                  with_grain(seamless_fill(seen, guess), seen, single_source_share(evidence, gates),
                             evidence.frame_number + 1),
                  cv::Mat1f(window.hole / 255),
                  map_pixels(
                      [](uchar hole, const cv::Vec3f& gate) {
                        return static_cast<uchar>(hole ? main_source(gate) : PixelSource::untouched);
                      },
                      window.hole, gates)};
  return filled;
}

}  // namespace revisage
