#include "core/neural/twin_eye.h"

#include <array>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

/// From the outer corner along the upper lid to the inner corner, and back along the lower one.
constexpr std::array<int, 16> lids{33,  246, 161, 160, 159, 158, 157, 173,
                                   133, 155, 154, 153, 145, 144, 163, 7};
constexpr std::size_t inner_corner = 8;
constexpr float eye_width = 0.3F;  // Of the eye distance.

using Outline = std::vector<cv::Point2f>;

/// From coordinates in which the eye's corners are at x = -1 and 1, and y runs down in the same units.
Affine frame_from_eye(const Outline& eye, const Landmarks& face) {
  const cv::Point2f half = (eye[inner_corner] - eye[0]) / 2;
  const cv::Point2f to_chin =
      flat(face[landmark::oval[landmark::oval.size() / 2]] - face[landmark::oval.front()]);
  const cv::Point2f down = to_chin * (eye_width / 2 * eye_distance(face) / cv::norm(to_chin));
  return {{half.x, down.x, half.y, down.y}, eye[0] + half};
}

/// 1 on the eye, falling to 0 beyond its brow.
cv::Mat1f socket_of(const Affine& eye_from_area, cv::Size size) {
  return map_pixels(
      [&](const cv::Vec2f& at) {
        return ramp(std::hypot(at[0] / 1.9F, at[1] / (at[1] < 0 ? 2.2F : 1.2F)), 1, 0.6F);
      },
      positions_of(eye_from_area, size));
}

cv::Mat1f opening_of(const Outline& eye, const Affine& view_from_frame, cv::Size size) {
  constexpr int fraction_bits = 4;
  std::vector<cv::Point> corners;
  corners.reserve(eye.size());
  for (const cv::Point2f point : eye) corners.emplace_back(view_from_frame(point) * (1 << fraction_bits));
  cv::Mat1b opening(size, 0);
  cv::fillPoly(opening, corners, 255, cv::LINE_AA, fraction_bits);
  cv::Mat1f share;
  cv::GaussianBlur(cv::Mat1f(opening / 255), share, {}, 0.5 + cv::norm(eye[inner_corner] - eye[0]) / 30);
  return map_pixels([](float value) { return ramp(value, 0.5F, 0.95F); }, share);
}

/// How much of an eye an image of the window knows.
float known_share(const MaskedImage& image, const Affine& window_from_eye) {
  return static_cast<float>(cv::mean(
      warped(image, positions_of(window_from_eye * Affine::onto({-0.5F, 0, 2, 1}, {8, 4}), {8, 4})))[3]);
}

MaskedImage twin_of(const Outline& eye, const Outline& twin, const FaceFit& fit, const HoleEvidence& evidence,
                    const MaskedImage& mirrored) {
  const HoleWindow& window = evidence.window;
  const Affine placed = frame_from_eye(eye, fit.points);
  const Affine window_from_eye = window.frame_from_window.inverse() * placed;
  const auto known = [&](const MaskedImage& image) { return known_share(image, window_from_eye); };
  const float unseen = ramp(known(over(evidence.input, evidence.borrowed.fusion.picture)), 0.98F, 0.85F) *
                       ramp(known(evidence.input), 0.6F, 0.3F);
  const float twin_in_sight = ramp(known(evidence.mirrored.fusion.picture), 0.8F, 0.95F) *
                              ramp(std::abs(fit.coefficients.pose.angles[0]), 0.7F, 0.45F);
  const float share = unseen * twin_in_sight;
  if (share == 0) return {};

  const cv::Size size = window.area.size();
  const Affine frame_from_area{.offset = window.area.tl()};
  // Corner for corner from left to right, where the mirror has outer for outer.
  Outline unmirrored(twin.size());
  for (std::size_t index = 0; index < twin.size(); ++index)
    unmirrored[index] = twin[(inner_corner + twin.size() - index) % twin.size()];
  const Affine twin_from_eye = frame_from_eye(unmirrored, fit.points) * placed.inverse();
  Outline seen_here;
  seen_here.reserve(twin.size());
  for (const cv::Point2f point : twin) seen_here.push_back(twin_from_eye.inverse()(point));
  const cv::Mat1f opening = cv::min(opening_of(eye, frame_from_area.inverse(), size),
                                    opening_of(seen_here, frame_from_area.inverse(), size));
  const MaskedImage ball =
      relit(sharp_view_at(*evidence.frame, positions_of(twin_from_eye * frame_from_area, size)),
            window.enlarged(evidence.mirrored.references.front().relight));
  return faded(over(faded(ball, opening), mirrored),
               cv::Mat1f(socket_of(placed.inverse() * frame_from_area, size) * share));
}

}  // namespace

MaskedImage twin_eyes(const FaceKit& kit, const HoleEvidence& evidence, const MaskedImage& mirrored) {
  MaskedImage twins;
  for (const FaceEvidence& face : evidence.faces) {
    const FaceFit& fit = face.face->fit;
    std::array<Outline, 2> eyes;
    for (const int landmark : lids) {
      eyes[0].push_back(flat(fit.points[landmark]));
      eyes[1].push_back(flat(fit.points[kit.model.chart.mirror[landmark]]));
    }
    for (const int side : {0, 1}) {
      const MaskedImage twin = twin_of(eyes[side], eyes[1 - side], fit, evidence, mirrored);
      if (!twin.empty()) twins = twins.empty() ? twin : over(twin, twins);
    }
  }
  return twins;
}

cv::Mat3f with_twin_eyes(const cv::Mat3f& guess, const MaskedImage& twins) {
  const MaskedImage change = difference(twins, wholly_known(guess));
  // The light is matched mostly where the twin fades out, on plain skin.
  const cv::Mat3f light = smooth_fill(map_pixels(
      [](const cv::Vec4f& pixel) {
        return with_weight(unweighted(pixel), pixel[3] > 0.01F ? 0.3F * (1.03F - pixel[3]) : 0);
      },
      change));
  return map_pixels([](const cv::Vec3f& colour, const cv::Vec4f& step,
                       const cv::Vec3f& broad) { return colour + rgb(step) - broad * step[3]; },
                    guess, change, light);
}

}  // namespace revisage
