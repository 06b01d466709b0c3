#include "core/image/stored_mat.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

#include "core/base/error.h"

namespace revisage {
namespace {

using Depth = std::pair<ElementType, int>;
constexpr std::array<Depth, 5> depths{{{ElementType::u8, CV_8U},
                                       {ElementType::i8, CV_8S},
                                       {ElementType::i32, CV_32S},
                                       {ElementType::f16, CV_16F},
                                       {ElementType::f32, CV_32F}}};

}  // namespace

StoredTensor to_stored(const cv::Mat& matrix) {
  const auto depth = std::ranges::find(depths, matrix.depth(), &Depth::second);
  CV_Assert(depth != depths.end() && matrix.dims <= 2);
  StoredTensor tensor{depth->first, {matrix.rows, matrix.cols, matrix.channels()}};
  tensor.bytes.resize(matrix.total() * matrix.elemSize());
  if (!matrix.empty()) matrix.copyTo(cv::Mat(matrix.size(), matrix.type(), tensor.bytes.data()));
  return tensor;
}

cv::Mat stored_mat(const TensorFile& file, std::string_view name, int type, cv::Size size) {
  const StoredTensor& tensor = file.at(name, {size.height, size.width, CV_MAT_CN(type)});
  if (tensor.bytes.empty()) return cv::Mat(0, 0, type);
  const int depth = std::ranges::find(depths, tensor.type, &Depth::first)->second;
  const cv::Mat stored(static_cast<int>(tensor.shape[0]), static_cast<int>(tensor.shape[1]),
                       CV_MAKETYPE(depth, CV_MAT_CN(type)), const_cast<char*>(tensor.bytes.data()));
  cv::Mat matrix;
  stored.convertTo(matrix, type);
  if (matrix.depth() == CV_32F && !cv::checkRange(matrix)) {
    throw Error(file.origin, std::format("the tensor \"{}\" holds a number that is not finite", name));
  }
  return matrix;
}

}  // namespace revisage
