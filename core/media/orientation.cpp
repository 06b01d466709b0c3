#include "core/media/orientation.h"

#include <cmath>

namespace revisage {
namespace {

cv::Mat flipped(const cv::Mat& image, bool x, bool y) {
  if (!x && !y) return image;
  cv::Mat result;
  cv::flip(image, result, x && y ? -1 : static_cast<int>(x));
  return result;
}

cv::Mat transposed_if(bool wanted, const cv::Mat& image) {
  if (!wanted) return image;
  cv::Mat result;
  cv::transpose(image, result);
  return result;
}

}  // namespace

// The matrix takes stored (p, q) to displayed (m0 p + m3 q, m1 p + m4 q).
Orientation Orientation::from_matrix(const Matrix& matrix) {
  if (std::fabs(matrix[1]) > std::fabs(matrix[0])) return {true, matrix[3] < 0, matrix[1] < 0};
  return {false, matrix[0] < 0, matrix[4] < 0};
}

Orientation::Matrix Orientation::matrix() const {
  constexpr std::int32_t one = 1 << 16;
  Matrix result{};
  result[transposed ? 3 : 0] = flip_x ? -one : one;
  result[transposed ? 1 : 4] = flip_y ? -one : one;
  result[8] = 1 << 30;
  return result;
}

int Orientation::exif_code() const {
  constexpr int codes[2][2][2] = {{{1, 4}, {2, 3}}, {{5, 8}, {6, 7}}};
  return codes[transposed][flip_x][flip_y];
}

cv::Rect Orientation::stored_area(cv::Rect upright, cv::Size upright_size) const {
  if (flip_x) upright.x = upright_size.width - upright.br().x;
  if (flip_y) upright.y = upright_size.height - upright.br().y;
  return transposed ? cv::Rect(upright.y, upright.x, upright.height, upright.width) : upright;
}

cv::Mat Orientation::upright(const cv::Mat& stored) const {
  return flipped(transposed_if(transposed, stored), flip_x, flip_y);
}

cv::Mat Orientation::stored(const cv::Mat& upright) const {
  return transposed_if(transposed, flipped(upright, flip_x, flip_y));
}

}  // namespace revisage
