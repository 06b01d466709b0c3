#include "core/training/animation.h"

#include <opencv2/imgproc.hpp>

#include "core/face/shape_fit.h"

namespace revisage {
namespace {

constexpr float persistence = 0.6F;  // Of a movement, from one frame to the next.

/// Numbers of unit variance that wander from frame to frame.
class Wander {
 public:
  Wander(int count, cv::RNG& random) : random_(random), values_(1, count) {
    random.fill(values_, cv::RNG::NORMAL, 0, 1);
  }

  const cv::Mat1f& next() {
    cv::Mat1f push(values_.size());
    random_.fill(push, cv::RNG::NORMAL, 0, std::sqrt(1 - persistence * persistence));
    values_ = values_ * persistence + push;
    return values_;
  }

 private:
  cv::RNG& random_;
  cv::Mat1f values_;
};

/// What no mesh explains: hair that swings, skin that slides.
cv::Mat2f ripples(cv::Size size, float deviation, cv::RNG& random) {
  cv::Mat2f nodes(8, 8);
  random.fill(nodes, cv::RNG::NORMAL, 0, deviation);
  cv::Mat2f field;
  cv::resize(nodes, field, size, 0, 0, cv::INTER_CUBIC);
  return field;
}

/// `photo`, with its face moved to `points` and its background by `background`.
MaskedImage reposed(const FaceKit& kit, const Portrait& photo, const Landmarks& points,
                    const cv::Mat2f& background) {
  const Landmarks from = with_margin(photo.points);
  const Landmarks to = with_margin(points);
  std::vector<cv::Vec3f> sources;
  sources.reserve(vertex_count);
  for (int vertex = 0; vertex < vertex_count; ++vertex)
    sources.emplace_back(from[vertex].x, from[vertex].y, head_share(vertex));
  const Triangles& triangles = kit.model.chart.triangles;
  const cv::Mat2f places = map_pixels(
      [](const cv::Vec3f& head, const cv::Vec2f& behind) {
        return cv::Vec2f(head[0], head[1]) * head[2] + behind * (1 - head[2]);
      },
      interpolate(rasterise(to, triangles, background.size()), triangles, sources, cv::Vec3f()), background);
  return sharp_view_at(StoredFrame(photo.picture), places);
}

}  // namespace

void relight(const FaceKit& kit, std::span<Portrait> photos, cv::RNG& random) {
  const cv::Vec3f lamp =
      cv::normalize(cv::Vec3f(random.uniform(-1.0F, 1.0F), random.uniform(-0.9F, 0.3F), -0.6F));
  const float strength = random.uniform(0.2F, 0.75F);
  for (Portrait& photo : photos) {
    const cv::Mat3f shading = map_pixels(
        [&](const cv::Vec3f& normal) {
          return cv::Vec3f::all(1 + strength * (std::max(0.0F, normal.dot(lamp)) - 0.85F));
        },
        kit.uv.normals(photo.points));
    const cv::Size size = photo.picture.size();
    const Affine halving = Affine::onto({{}, cv::Size2f(size)}, size / 2).inverse();
    const cv::Mat3f light = resized(
        smooth_fill(kit.uv.render(weighted(shading, kit.uv.skin()), mapped(photo.points, halving), size / 2)),
        size);
    photo.picture = map_pixels(
        [](const cv::Vec4f& pixel, const cv::Vec3f& gain) { return with_weight(rgb(pixel).mul(gain), 1); },
        photo.picture, light);
  }
}

CleanClip animate(const FaceKit& kit, std::span<const Portrait> photos, int count, cv::RNG& random) {
  const cv::Size size = photos[0].picture.size();
  const float liveliness = random.uniform(0.1F, 1.0F);
  const float expressiveness = random.uniform(0.2F, 1.0F);
  const float drift = random.uniform(0, 2) == 0 ? 0 : random.uniform(0.0F, 0.1F);
  Wander motion(8, random);
  Wander expression(expression_count, random);
  CleanClip clip;
  for (int frame = 0; frame < count; ++frame) {
    const Portrait& photo = photos[random.uniform(0, static_cast<int>(photos.size()))];
    Landmarks points = photo.points;
    Pose pose = align(as_landmarks(kit.model.mean_shape), points, Observation().seen);
    const cv::Mat1f shape(as_row(unposed(points, pose)) +
                          expression.next() * kit.model.expression * expressiveness);
    const cv::Mat1f& m = motion.next();
    pose.angles += cv::Vec3f(0.14F * m(0), 0.08F * m(1), 0.06F * m(2)) * liveliness;
    pose.position += cv::Point2f(0.14F * m(3), 0.07F * m(4)) * (liveliness * pose.scale);
    pose.scale *= 1 + 0.02F * m(5) * liveliness;
    const cv::Mat2f background =
        positions_of({.offset = cv::Point2f(m(6), m(7)) * (drift * pose.scale)}, size);
    const Landmarks moved = posed(as_landmarks(shape), pose);
    const cv::Mat2f rippled(positions_of({}, size) + ripples(size, 0.014F * liveliness * pose.scale, random));
    clip.frames.push_back(sharp_view_at(StoredFrame(reposed(kit, photo, moved, background)), rippled));
    if (frame == 0) clip.subject = bounds_of(moved);
  }
  return clip;
}

CleanClip refilm(const CleanClip& clip, cv::RNG& random) {
  const float subject = std::sqrt(clip.subject.area());
  const float wanted = std::min(random.uniform(110.0F, 230.0F), 1.3F * subject);
  const int side = cvRound(wanted * random.uniform(1.45F, 1.8F));
  const auto tilt = static_cast<float>(random.gaussian(0.1));
  const float shake = random.uniform(0, 2) == 0 ? 0 : random.uniform(0.0F, 0.06F);
  const double softness = random.uniform(0, 2) == 0 ? 0.3 : random.uniform(0.3, 1.2);
  const double noise = random.uniform(0.0, 0.008);
  const float gamma = std::exp(static_cast<float>(random.gaussian(0.2)) + 0.05F);
  const cv::Point2f centre = (clip.subject.tl() + clip.subject.br()) / 2;
  Wander camera(6, random);
  CleanClip result;
  for (const MaskedImage& frame : clip.frames) {
    const cv::Mat1f& m = camera.next();
    const Affine source_from_frame =
        Affine::around(centre + cv::Point2f(m(0), m(1)) * (shake * subject), subject / wanted,
                       tilt + 0.5F * shake * m(2), {side, side});
    MaskedImage view = view_of(StoredFrame(frame), source_from_frame, {side, side});
    cv::GaussianBlur(view, view, {5, 5}, softness);
    cv::Mat3f colour;
    cv::pow(cv::max(colour_of(view), 1e-4F), gamma, colour);
    cv::Mat3f grain(colour.size());
    random.fill(grain, cv::RNG::NORMAL, 0, noise);
    // Light that changes across the picture, as when a head turns under a lamp.
    const cv::Mat1f corners = (cv::Mat1f(2, 2) << m(3), m(4), m(5), -m(3)) * 0.02F + 1;
    colour = map_pixels([](const cv::Vec3f& c, const cv::Vec3f& g, float light) { return c * light + g; },
                        colour, grain, cv::Mat1f(resized(corners, colour.size())));
    if (result.frames.empty()) {
      const cv::Point2f at = source_from_frame.inverse()(centre);
      result.subject = {at.x - wanted / 2, at.y - wanted / 2, wanted, wanted};
    }
    result.frames.push_back(masked(cv::min(cv::max(colour, 0), 1), known_of(view) < 0.99F));
  }
  return result;
}

}  // namespace revisage
