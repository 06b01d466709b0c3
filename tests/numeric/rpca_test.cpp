#include "core/numeric/rpca.h"

#include <QTest>
#include <random>

#include "tests/support/test_registry.h"

namespace revisage {
namespace {

/// A matrix of rank 4, and the same with gross errors in some of its entries.
struct Planted {
  Planted(int rows, int columns, unsigned seed) {
    std::mt19937 random(seed);
    std::normal_distribution<float> normal(0, 0.3F);
    const auto draw = [&] { return normal(random); };
    clean = Eigen::MatrixXf(Eigen::MatrixXf::NullaryExpr(rows, 4, draw)) *
            Eigen::MatrixXf(Eigen::MatrixXf::NullaryExpr(4, columns, draw));
    spoiled = clean;
    for (float& value : spoiled.reshaped()) {
      if (random() % 20 == 0) value += random() % 2 == 0 ? 1 : -1;
    }
  }

  Eigen::MatrixXf clean;
  Eigen::MatrixXf spoiled;
};

}  // namespace

class RpcaTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void recovers_a_planted_low_rank_matrix() {
    for (unsigned seed = 0; seed < 3; ++seed) {
      const Planted planted(120, 60, seed);
      const auto split = robust_pca(planted.spoiled, rpca_lambda(120, 60, 1));
      QCOMPARE_LT((split.low_rank - planted.clean).norm() / planted.clean.norm(), 1e-3);
      QCOMPARE_LT((split.low_rank + split.error - planted.spoiled).norm(), 1e-3);
    }
  }

  void one_more_column_splits_as_it_does_in_the_whole_matrix() {
    for (unsigned seed = 0; seed < 3; ++seed) {
      const Planted planted(400, 80, seed);
      // With the paper's constant, as with faces, fine detail stays in the low-rank part.
      Eigen::MatrixXf matrix = planted.clean;
      std::mt19937 random(seed);
      for (float& value : matrix.reshaped()) value += std::normal_distribution<float>(0, 0.02F)(random);
      matrix.col(0) += planted.spoiled.col(0) - planted.clean.col(0);
      const float lambda = rpca_lambda(400, 80, 2.3F);
      const Eigen::VectorXf plain = robust_pca(matrix, lambda).error.col(0);
      const auto fast = robust_column(ColumnSpace::of(matrix.rightCols(79), 10), matrix.col(0),
                                      Eigen::VectorXf::Ones(400), lambda);
      QCOMPARE_GT(plain.norm(), 3);
      QCOMPARE_LT((fast.error - plain).norm() / plain.norm(), 0.03);
    }
  }

  void unknown_rows_have_no_say() {
    const Planted planted(400, 80, 1);
    Eigen::VectorXf column = planted.clean.col(0);
    Eigen::VectorXf known = Eigen::VectorXf::Ones(400);
    column.head(100).setConstant(0.5F);
    known.head(100).setZero();
    const auto split = robust_column(ColumnSpace::of(planted.clean.rightCols(79), 4), column, known,
                                     rpca_lambda(400, 80, 2.3F));
    QCOMPARE_LT((split.low_rank - planted.clean.col(0)).norm() / planted.clean.col(0).norm(), 0.05);
  }
};

const bool registered = testing::add_test<RpcaTest>();

}  // namespace revisage

#include "rpca_test.moc"
