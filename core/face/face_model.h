#pragma once

#include <filesystem>

#include "core/face/uv_mapping.h"

namespace revisage {

inline constexpr int identity_count = 80;
inline constexpr int expression_count = 64;
inline constexpr int texture_count = 80;
inline constexpr int light_terms = 9;

/// The 3D morphable model (equation 1 of the UV paper). Each row of a basis is scaled so that its coefficient
/// has unit variance. Shapes are in eye distances, with x to the right, y down and z away.
struct FaceModel {
  static constexpr int texture_side = 128;

  cv::Mat1f mean_shape;  ///< 1 x (468 * xyz).
  cv::Mat1f identity;    ///< 80 x (468 * xyz).
  cv::Mat1f expression;  ///< 64 x (468 * xyz).
  UvChart chart;
  cv::Mat3f mean_texture;  ///< 128 x 128.
  cv::Mat1f texture;       ///< 80 x (128 * 128 * RGB).
};

/// A weak-perspective camera: point = scale * rotation * shape + position.
struct Pose {
  cv::Vec3f angles;  ///< Yaw, pitch and roll, in radians.
  cv::Point2f position;
  float scale = 1;

  cv::Matx33f rotation() const;
};

/// The 257 numbers that describe one face in one frame.
struct FaceCoefficients {
  cv::Vec<float, identity_count> identity;
  cv::Vec<float, expression_count> expression;
  cv::Vec<float, texture_count> texture;
  cv::Matx<float, 3, light_terms> light;  ///< Spherical harmonics for red, green and blue.
  Pose pose;
};
static_assert(sizeof(FaceCoefficients) == 257 * sizeof(float));

/// The shape in the model's own coordinates.
Landmarks shape_of(const FaceModel& model, const FaceCoefficients& coefficients);
Landmarks posed(const Landmarks& shape, const Pose& pose);
Landmarks unposed(const Landmarks& points, const Pose& pose);

/// A shape as a row of the model, and back.
cv::Mat1f as_row(const Landmarks& points);
Landmarks as_landmarks(const cv::Mat1f& row);

FaceModel read_face_model(const std::filesystem::path& path);
void write_face_model(const std::filesystem::path& path, const FaceModel& model);

}  // namespace revisage
