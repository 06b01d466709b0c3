#pragma once

#include "core/base/task.h"
#include "core/nn_interface/regressor.h"

namespace revisage::nn {

SharedRegressor train_regressor(const RegressorTraining& options, const RegressorLessons& lessons,
                                const Task& task);
SharedRegressor load_regressor(const std::filesystem::path& path);

/// The number of weights.
std::int64_t regressor_size(const RegressorSettings& settings);

}  // namespace revisage::nn
