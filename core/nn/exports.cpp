#include "core/nn/inpainter.h"
#include "core/nn/regressor.h"
#include "core/nn/trainer.h"
#include "core/nn_interface/library.h"

namespace revisage::nn {

extern "C" const Library revisage_nn_library{load_inpainter, inpainter_from, train, train_regressor,
                                             load_regressor};

}  // namespace revisage::nn
