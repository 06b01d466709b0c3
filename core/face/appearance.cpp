#include "core/face/appearance.h"

#include <Eigen/Cholesky>

#include "core/base/hash.h"
#include "core/numeric/eigen_view.h"

namespace revisage {
namespace {

const cv::Size fitting_size(32, 32);
constexpr float texture_noise = 0.1F;  // Well above the true noise, since neighbouring pixels err together.
constexpr float light_stiffness = 2;
constexpr float margin_importance = 0.15F;
constexpr std::size_t albedos_in_memory = 8;

}  // namespace

cv::Mat3f Appearance::Maps::albedo(const FaceCoefficients& coefficients) const {
  cv::Mat3f result = mean.clone();
  as_vector(result).noalias() += as_matrix(basis).transpose() * as_vector(cv::Mat(coefficients.texture));
  return result;
}

cv::Mat3f Appearance::Maps::shading(const FaceCoefficients& coefficients) const {
  return map_pixels([&](const Harmonics& terms) { return cv::Vec3f(coefficients.light * terms); }, harmonics);
}

Appearance::Appearance(const FaceModel& model)
    : albedos_(std::make_shared<Memo<std::uint64_t, cv::Mat3f>>(albedos_in_memory)) {
  const UvMapping mapping(model.chart, FaceModel::texture_side);
  const auto harmonics = [](const cv::Vec3f& n) {
    return Harmonics(1, n[0], n[1], n[2] + 0.7F, n[0] * n[1], n[0] * n[2], n[1] * n[2],
                     n[0] * n[0] - n[1] * n[1], n[2] * n[2] - 0.5F);
  };
  const cv::Mat3f normals = mapping.normals(as_landmarks(model.mean_shape));
  full_ = {model.mean_texture, model.texture, map_pixels(harmonics, normals),
           cv::Mat1f(mapping.skin() * (1 - margin_importance) + margin_importance)};
  small_ = {resized(full_.mean, fitting_size), cv::Mat1f(texture_count, 3 * fitting_size.area()),
            map_pixels(harmonics, cv::Mat3f(resized(normals, fitting_size))),
            resized(full_.importance, fitting_size)};
  for (int row = 0; row < texture_count; ++row) {
    const cv::Mat component = cv::Mat(model.texture.row(row)).reshape(3, FaceModel::texture_side);
    resized(component, fitting_size).reshape(1, 1).copyTo(small_.basis.row(row));
  }
}

void Appearance::fit_light(const MaskedImage& texture, FaceCoefficients& coefficients) const {
  const MaskedImage target = resized(texture, fitting_size);
  const cv::Mat3f albedo = small_.albedo(coefficients);
  for (int channel = 0; channel < 3; ++channel) {
    auto normal = cv::Matx<float, light_terms, light_terms>::eye() * light_stiffness;
    normal(0, 0) = 0.01F;
    Harmonics pull(normal(0, 0));  // With nothing to go by, the light is white and even.
    for (int index = 0; index < fitting_size.area(); ++index) {
      const Harmonics terms = small_.harmonics(index) * albedo(index)[channel];
      normal += terms * terms.t() * (target(index)[3] * small_.importance(index));
      pull += terms * (target(index)[channel] * small_.importance(index));
    }
    const Harmonics light = normal.solve(pull, cv::DECOMP_CHOLESKY);
    std::ranges::copy(light.val, &coefficients.light(channel, 0));
  }
}

void Appearance::fit_texture_and_light(const MaskedImage& texture, FaceCoefficients& coefficients) const {
  const MaskedImage target = resized(texture, fitting_size);
  coefficients.texture = {};
  fit_light(target, coefficients);
  const cv::Mat3f light = small_.shading(coefficients);
  // Noise is taken to grow with the light, so that dark and bright faces are fitted alike.
  const float noise = texture_noise * std::max(0.2F, coefficients.light(1, 0));
  const cv::Mat3f trust = map_pixels(
      [&](const cv::Vec4f& pixel, float importance) {
        return cv::Vec3f::all(std::sqrt(std::max(0.0F, pixel[3]) * importance) / noise);
      },
      target, small_.importance);
  const RowMatrix design =
      as_matrix(small_.basis) * as_vector(light).cwiseProduct(as_vector(trust)).asDiagonal();
  const Eigen::VectorXf missed =
      as_vector(colour_of(target)) - as_vector(light).cwiseProduct(as_vector(small_.mean));
  Eigen::MatrixXf normal = Eigen::MatrixXf::Identity(texture_count, texture_count);
  normal.selfadjointView<Eigen::Lower>().rankUpdate(design);
  Eigen::Map<Eigen::VectorXf>(coefficients.texture.val, texture_count) =
      normal.llt().solve(design * missed.cwiseProduct(as_vector(trust)));
  fit_light(target, coefficients);
}

cv::Mat3f Appearance::shading(const FaceCoefficients& coefficients) const {
  return full_.shading(coefficients);
}

cv::Mat3f Appearance::synthesise(const FaceCoefficients& coefficients) const {
  const std::uint64_t key = Hash().add_bytes(std::as_bytes(std::span(coefficients.texture.val))).value();
  return albedos_->get(key, {}, [&] { return full_.albedo(coefficients); })->mul(full_.shading(coefficients));
}

}  // namespace revisage
