#include "core/face/face_model.h"

#include "core/image/stored_mat.h"
#include "core/numeric/eigen_view.h"

namespace revisage {
namespace {

constexpr FileKind face_model_file{"face model", 1};
constexpr int shape_size = 3 * landmark_count;
constexpr int texture_size = 3 * FaceModel::texture_side * FaceModel::texture_side;

cv::Mat stored_indices(const TensorFile& file, std::string_view name, int type, int count, int limit) {
  const cv::Mat indices = stored_mat(file, name, type, {1, count});
  if (indices.empty() || !cv::checkRange(indices, true, nullptr, 0, limit)) {
    throw Error(file.origin, "the mesh names a vertex that it does not have");
  }
  return indices;
}

}  // namespace

cv::Matx33f Pose::rotation() const {
  const auto turn = [&](int angle, int a, int b) {
    cv::Matx33f matrix = cv::Matx33f::eye();
    matrix(a, a) = matrix(b, b) = std::cos(angles[angle]);
    matrix(b, a) = std::sin(angles[angle]);
    matrix(a, b) = -matrix(b, a);
    return matrix;
  };
  return turn(2, 0, 1) * turn(0, 2, 0) * turn(1, 1, 2);
}

cv::Mat1f as_row(const Landmarks& points) {
  return cv::Mat(points, true).reshape(1, 1);
}

Landmarks as_landmarks(const cv::Mat1f& row) {
  return cv::Mat(row).reshape(3, 1);
}

Landmarks shape_of(const FaceModel& model, const FaceCoefficients& coefficients) {
  const cv::Mat1f shape = model.mean_shape.clone();
  as_vector(shape) += as_matrix(model.identity).transpose() * as_vector(cv::Mat(coefficients.identity)) +
                      as_matrix(model.expression).transpose() * as_vector(cv::Mat(coefficients.expression));
  return as_landmarks(shape);
}

Landmarks posed(const Landmarks& shape, const Pose& pose) {
  const cv::Matx33f linear = pose.rotation() * pose.scale;
  Landmarks points = shape;
  for (cv::Point3f& point : points) point = linear * point + cv::Point3f(pose.position);
  return points;
}

Landmarks unposed(const Landmarks& points, const Pose& pose) {
  const cv::Matx33f linear = pose.rotation().t() * (1 / pose.scale);
  Landmarks shape = points;
  for (cv::Point3f& point : shape) point = linear * (point - cv::Point3f(pose.position));
  return shape;
}

FaceModel read_face_model(const std::filesystem::path& path) {
  const TensorFile file = read_tensor_file(path, face_model_file);
  FaceModel model{.mean_shape = stored_mat(file, "mean_shape", CV_32F, {shape_size, 1}),
                  .identity = stored_mat(file, "identity", CV_32F, {shape_size, identity_count}),
                  .expression = stored_mat(file, "expression", CV_32F, {shape_size, expression_count}),
                  .chart = {.points = stored_mat(file, "chart", CV_32FC2, {1, vertex_count}),
                            .triangles = stored_indices(file, "triangles", CV_32SC3, -1, vertex_count),
                            .mirror = stored_indices(file, "mirror", CV_32S, landmark_count, landmark_count)},
                  .mean_texture = stored_mat(file, "mean_texture", CV_32FC3,
                                             {FaceModel::texture_side, FaceModel::texture_side}),
                  .texture = stored_mat(file, "texture", CV_32F, {texture_size, texture_count})};
  const cv::Mat1f steps = stored_mat(file, "texture_steps", CV_32F, {1, texture_count});
  for (int row = 0; row < texture_count; ++row) model.texture.row(row) *= steps(row);
  return model;
}

void write_face_model(const std::filesystem::path& path, const FaceModel& model) {
  cv::Mat1f steps(texture_count, 1);
  cv::Mat texture(model.texture.size(), CV_8S);
  for (int row = 0; row < texture_count; ++row) {
    steps(row) = static_cast<float>(std::max(cv::norm(model.texture.row(row), cv::NORM_INF), 1e-9) / 127);
    model.texture.row(row).convertTo(texture.row(row), CV_8S, 1 / steps(row));
  }
  const TensorFile file{.tensors = {{"mean_shape", to_stored(model.mean_shape)},
                                    {"identity", to_stored(model.identity)},
                                    {"expression", to_stored(model.expression)},
                                    {"chart", to_stored(cv::Mat(model.chart.points))},
                                    {"triangles", to_stored(cv::Mat(model.chart.triangles))},
                                    {"mirror", to_stored(cv::Mat(model.chart.mirror))},
                                    {"mean_texture", to_stored(model.mean_texture)},
                                    {"texture", to_stored(texture)},
                                    {"texture_steps", to_stored(steps)}}};
  write_tensor_file(path, file, face_model_file);
}

}  // namespace revisage
