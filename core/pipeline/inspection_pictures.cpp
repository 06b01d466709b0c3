#include "core/pipeline/inspection_pictures.h"

#include <array>

#include <opencv2/imgproc.hpp>

#include "core/image/stored_mat.h"

namespace revisage {
namespace {

constexpr int uv_picture_side = 256;
constexpr int face_picture_side = 512;
constexpr int fraction_bits = 4;
const std::array<cv::Vec3b, 8> reference_colours{{{230, 159, 0},
                                                  {86, 180, 233},
                                                  {0, 158, 115},
                                                  {240, 228, 66},
                                                  {204, 121, 167},
                                                  {213, 94, 0},
                                                  {0, 114, 178},
                                                  {255, 255, 255}}};

cv::Mat3b as_picture(const cv::Mat& image) {
  cv::Mat result;
  image.convertTo(result, CV_8U, 255);
  if (result.channels() != 3)
    cv::cvtColor(result, result, result.channels() == 1 ? cv::COLOR_GRAY2RGB : cv::COLOR_RGBA2RGB);
  return result;
}

cv::Mat3b as_uv_picture(const cv::Mat& image) {
  return as_picture(resized(image, {uv_picture_side, uv_picture_side}));
}

cv::Mat3b tinted(const cv::Mat3b& picture, const cv::Mat3b& colours, const cv::Mat1f& strength) {
  return map_pixels([](const cv::Vec3b& a, const cv::Vec3b& b,
                       float share) { return cv::Vec3b(cv::Vec3f(a) * (1 - share) + cv::Vec3f(b) * share); },
                    picture, colours, strength);
}

/// The face's part of the frame, at the size that its pictures have.
struct Portrait {
  cv::Mat3f photo;
  cv::Mat1f known;
  Landmarks points;

  Portrait(const PreparedFrame& frame, cv::Rect area, const FaceFit& fit) {
    const cv::Size size = cv::Size2d(area.size()) *
                          (static_cast<double>(face_picture_side) / std::max(area.width, area.height));
    photo = resized(frame.picture().colour(area), {std::max(1, size.width), std::max(1, size.height)});
    known = known_of(resized(frame.read(area, 1), photo.size()));
    points = mapped(fit.points, Affine::onto(area, photo.size()).inverse());
  }

  cv::Point pixel(int index) const { return flat(points[index]) * (1 << fraction_bits); }

  cv::Mat3b wearing(const FaceKit& kit, const cv::Mat3f& texture) const {
    return as_picture(
        over(kit.uv.render(weighted(texture, cv::Mat1f((kit.uv.skin() > 0.97F) / 255)), points, photo.size()),
             photo));
  }
};

bool is_on_face(const cv::Vec3i& corners) {
  return std::max({corners[0], corners[1], corners[2]}) < landmark_count;
}

cv::Mat3b wireframe(const FaceKit& kit, const Portrait& portrait) {
  cv::Mat3b picture = as_picture(portrait.photo);
  for (const cv::Vec3i& corners : kit.model.chart.triangles) {
    if (!is_on_face(corners) || signed_area(portrait.points, corners) <= 0) continue;
    const std::vector<cv::Point> outline{portrait.pixel(corners[0]), portrait.pixel(corners[1]),
                                         portrait.pixel(corners[2])};
    cv::polylines(picture, outline, true, {120, 220, 255}, 1, cv::LINE_AA, fraction_bits);
  }
  return picture;
}

cv::Mat3b landmarks(const Portrait& portrait) {
  cv::Mat3b picture = as_picture(portrait.photo);
  for (int index = 0; index < landmark_count; ++index) {
    const bool seen = sample(portrait.known, flat(portrait.points[index])) > 0.5F;
    cv::circle(picture, portrait.pixel(index), 24, seen ? cv::Scalar(60, 230, 130) : cv::Scalar(255, 70, 70),
               cv::FILLED, cv::LINE_AA, fraction_bits);
  }
  return picture;
}

cv::Mat3b shaded(const FaceKit& kit, const Portrait& portrait) {
  const auto clay = [](const cv::Vec3f& normal) {
    return cv::Vec3f(0.8F, 0.8F, 0.85F) * (0.2F + 0.8F * std::max(0.0F, normal.dot({-0.3F, -0.4F, -0.87F})));
  };
  return portrait.wearing(kit, map_pixels(clay, kit.uv.normals(portrait.points)));
}

AttentionInspection attention_of(const FaceEvidence& evidence, const nn::Example& tensors) {
  AttentionInspection attention;
  if (!tensors.tensors.contains(nn::uv::attention)) return attention;
  const cv::Mat1f all_weights = stored_mat(tensors, nn::uv::attention, CV_32F);
  const MaskedImage textures = stored_mat(tensors, nn::uv::references, CV_32FC4);
  const cv::Size size(uv_picture_side, uv_picture_side);
  cv::Mat1f highest = cv::Mat1f::zeros(size);
  cv::Mat3b leaders = cv::Mat3b::zeros(size);
  for (int index = 0; index < std::ssize(evidence.others); ++index) {
    const auto part = [&](const cv::Mat& stack) {
      return stack.rowRange(index * stack.cols, (index + 1) * stack.cols);
    };
    const cv::Vec3b& colour = reference_colours[index % reference_colours.size()];
    cv::Mat1f weights;
    cv::resize(part(all_weights), weights, size, 0, 0, cv::INTER_NEAREST);
    leaders.setTo(colour, weights > highest);
    highest = cv::max(highest, weights);
    attention.references.push_back(
        {evidence.others[index].frame, colour, part(all_weights),
         tinted(as_uv_picture(part(textures)), cv::Mat3b(size, colour), cv::Mat1f(weights * 0.9F))});
  }
  attention.overview = tinted(as_uv_picture(stored_mat(tensors, nn::uv::output, CV_32FC3)), leaders,
                              cv::Mat1f(highest > 0) * (0.7 / 255));
  return attention;
}

}  // namespace

FaceInspection inspect_face(const FaceKit& kit, const PreparedFrame& frame, const FaceFit& fit) {
  FaceInspection face{fit, bounds_of(fit.points)};
  const int side = std::max(face.box.width, face.box.height);
  face.area = expanded({(face.box.tl() + face.box.br()) / 2, cv::Size()}, side * 2 / 3) & frame.bounds();
  if (face.area.empty()) face.area = frame.bounds();
  const Portrait portrait(frame, face.area, fit);
  const cv::Mat3f texture = kit.appearance.synthesise(fit.coefficients);
  face.model = {{"photo", as_picture(portrait.photo)},
                {"wireframe", wireframe(kit, portrait)},
                {"landmarks", landmarks(portrait)},
                {"shaded", shaded(kit, portrait)},
                {"textured", portrait.wearing(kit, texture)}};

  const UvFace seen = UvMapping(kit.model.chart, uv_picture_side).unwrap(frame, fit.points);
  face.uv = {{"uv-input", as_picture(seen.texture)},
             {"uv-flipped", as_picture(mirror_image(seen.texture))},
             {"uv-texture", as_uv_picture(texture)},
             {"uv-valid", as_picture(seen.valid)},
             {"uv-mask", as_picture(seen.missing())}};
  return face;
}

void add_stage_one(const FaceKit& kit, const FaceEvidence& evidence, const nn::Example& tensors,
                   FaceInspection& face) {
  const cv::Mat3f completed = stored_mat(tensors, nn::uv::output, CV_32FC3);
  const cv::Size size(uv_picture_side, uv_picture_side);
  const Landmarks points = mapped(face.fit.points, crop_around(face.fit.points, uv_picture_side).inverse());
  face.uv.push_back({"uv-completed", as_uv_picture(completed)});
  face.uv.push_back({"back-projection", as_picture(kit.uv.render(wholly_known(completed), points, size))});
  face.attention = attention_of(evidence, tensors);
}

void add_sources(const VideoFrame& source, Inspection& inspection) {
  constexpr int margin = 48;
  for (const Patch& patch : inspection.patches)
    inspection.area |= expanded(patch.area, margin) & cv::Rect({}, source.size());
  if (inspection.area.empty()) return;
  cv::Mat1b& sources = inspection.pixel_sources;
  sources = cv::Mat1b::zeros(inspection.area.size());
  for (const Patch& patch : inspection.patches)
    patch.source.copyTo(sources(patch.area - inspection.area.tl()), patch.source);
  inspection.sources =
      tinted(as_picture(source.patched(inspection.patches).colour(inspection.area)),
             map_pixels([](uchar value) { return source_colour(static_cast<PixelSource>(value)); }, sources),
             cv::Mat1f(sources > 0) * (0.55 / 255));
}

}  // namespace revisage
