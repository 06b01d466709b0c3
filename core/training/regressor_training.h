#pragma once

#include "core/face/face_kit.h"
#include "core/nn_interface/regressor.h"
#include "core/training/training_set.h"

namespace revisage {

/// Teaches the regressor the coefficients that the fit finds on the same faces without a mask.
nn::SharedRegressor train_regressor(const FaceKit& kit, const std::vector<TrainingFile>& files,
                                    const nn::RegressorTraining& options, const Task& task);

/// The mean distance of hidden landmarks from where they are found without the mask, in eye distances.
struct LandmarkErrors {
  int faces = 0;
  double fit = 0;  ///< The tracker's, on a single frame.
  double regressor = 0;
  double averaged = 0;  ///< Of the two.
};

/// On the held-out people among `files`.
LandmarkErrors compare_with_fit(const FaceKit& kit, const std::vector<TrainingFile>& files,
                                const nn::Regressor& regressor, const Task& task);

}  // namespace revisage
