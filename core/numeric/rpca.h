#pragma once

#include "core/numeric/pca.h"

namespace revisage {

/// Robust PCA (Candes, Li, Ma and Wright 2011) splits a matrix M into the A and E that
///   minimise |A|_* + lambda |E|_1  subject to  A + E = M.
template <class Part>
struct RobustSplit {
  Part low_rank;
  Part error;
};

/// lambda = constant / sqrt(the longer side).
float rpca_lambda(Eigen::Index rows, Eigen::Index columns, float constant);

/// By the inexact augmented Lagrange multiplier method, with a full SVD in each iteration.
RobustSplit<Eigen::MatrixXf> robust_pca(const Eigen::MatrixXf& matrix, float lambda);

/// What robust_pca() would make of `column` beside the many columns that `space` is from, by the same
/// method but with no SVD. One more column a hardly turns the space, and adds to the nuclear norm about
///   1/2 sum of (u[k]' a)^2 / sigma[k]  +  the length of the part of a outside the space.
/// Rows whose `known` is 0 are left out: their error is free.
RobustSplit<Eigen::VectorXf> robust_column(const ColumnSpace& space, const Eigen::VectorXf& column,
                                           const Eigen::VectorXf& known, float lambda);

}  // namespace revisage
