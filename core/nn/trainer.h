#pragma once

#include <functional>

#include "core/base/task.h"
#include "core/nn_interface/training.h"

namespace revisage::nn {

/// Trains both stages together. With the same options it gives the same weights, however often it is stopped.
void train(const TrainingOptions& options, const std::function<void(const Validation&)>& on_checkpoint,
           const Task& task);

}  // namespace revisage::nn
