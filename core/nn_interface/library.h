#pragma once

#include "core/nn_interface/inpainter.h"
#include "core/nn_interface/regressor.h"
#include "core/nn_interface/training.h"

namespace revisage::nn {

/// The functions of core/nn with these names. They are in a shared library that is opened when first needed,
/// since LibTorch takes longer to load than all the rest of the program, and many jobs never use it.
struct Library {
  SharedInpainter (*load_inpainter)(const std::filesystem::path&, Device);
  SharedInpainter (*inpainter_from)(const TensorFile&, Device);
  void (*train)(const TrainingOptions&, const std::function<void(const Validation&)>&, const Task&);
  SharedRegressor (*train_regressor)(const RegressorTraining&, const RegressorLessons&, const Task&);
  SharedRegressor (*load_regressor)(const std::filesystem::path&);
};

/// Throws an Error if it cannot be opened.
const Library& library();

}  // namespace revisage::nn
