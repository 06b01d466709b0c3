#pragma once

#include <string_view>

#include <opencv2/core.hpp>

#include "core/base/tensor_file.h"

namespace revisage {

/// A rows x columns x channels tensor of the matrix's own type.
StoredTensor to_stored(const cv::Mat& matrix);

/// The reverse, converted to the OpenCV `type`. Throws an Error if the tensor is missing, has other
/// channels, has another size (-1 stands for any), or holds a number that is not finite.
cv::Mat stored_mat(const TensorFile& file, std::string_view name, int type, cv::Size size = {-1, -1});

}  // namespace revisage
