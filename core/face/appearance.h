#pragma once

#include "core/base/memo.h"
#include "core/face/face_model.h"

namespace revisage {

/// The model's colour side: texture = light * (mean + basis * coefficients), in UV maps of the model's size.
/// Light is taken in the head's own coordinates, on the normals of the mean shape.
class Appearance {
 public:
  explicit Appearance(const FaceModel& model);

  /// Both look only at the known pixels of `texture`.
  void fit_light(const MaskedImage& texture, FaceCoefficients& coefficients) const;
  void fit_texture_and_light(const MaskedImage& texture, FaceCoefficients& coefficients) const;

  cv::Mat3f shading(const FaceCoefficients& coefficients) const;
  /// The paper's U_t.
  cv::Mat3f synthesise(const FaceCoefficients& coefficients) const;

 private:
  using Harmonics = cv::Vec<float, light_terms>;

  /// The model at one size. Fitting works on a small copy.
  struct Maps {
    cv::Mat3f mean;
    cv::Mat1f basis;
    cv::Mat_<Harmonics> harmonics;
    cv::Mat1f importance;

    cv::Mat3f albedo(const FaceCoefficients& coefficients) const;
    cv::Mat3f shading(const FaceCoefficients& coefficients) const;
  };

  Maps full_;
  Maps small_;
  /// By the hash of the coefficients, which stay the same along a track.
  std::shared_ptr<Memo<std::uint64_t, cv::Mat3f>> albedos_;
};

}  // namespace revisage
