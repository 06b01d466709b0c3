#include "core/numeric/pca.h"

#include <cmath>

namespace revisage {
namespace {

constexpr int oversampling = 16;
constexpr int power_iterations = 2;

cv::Mat1f product(const cv::Mat1f& a, const cv::Mat1f& b, int flags = 0) {
  cv::Mat1f result;
  cv::gemm(a, b, 1, cv::noArray(), 0, result, flags);
  return result;
}

/// Orthogonal rows that span those of `rows`, longest first; `lengths` are theirs.
cv::Mat1f orthogonal(const cv::Mat1f& rows, cv::Mat1f& lengths) {
  cv::Mat1d gram;
  cv::mulTransposed(rows, gram, false, cv::noArray(), 1, CV_64F);
  cv::Mat1d values;
  cv::Mat1d vectors;
  cv::eigen(gram, values, vectors);
  cv::sqrt(cv::Mat1f(cv::max(values, 0)), lengths);
  return product(cv::Mat1f(vectors), rows);
}

cv::Mat1f orthonormal(const cv::Mat1f& rows) {
  cv::Mat1f lengths;
  cv::Mat1f result = orthogonal(rows, lengths);
  for (int row = 0; row < result.rows; ++row) {
    result.row(row) *= lengths(row) > 1e-5F * lengths(0) ? 1 / lengths(row) : 0;
  }
  return result;
}

}  // namespace

cv::Mat1f principal_components(const cv::Mat1f& samples, int count) {
  cv::Mat1f mixtures(count + oversampling, samples.rows);
  cv::RNG(1).fill(mixtures, cv::RNG::NORMAL, 0, 1);
  for (int iteration = 0; iteration < power_iterations; ++iteration) {
    mixtures = orthonormal(product(orthonormal(product(mixtures, samples)), samples, cv::GEMM_2_T));
  }
  cv::Mat1f lengths;
  return orthogonal(product(mixtures, samples), lengths).rowRange(0, count) / std::sqrt(samples.rows);
}

}  // namespace revisage
