#include "core/numeric/lle.h"

#include <QTest>
#include <random>

#include <Eigen/Cholesky>

#include "tests/support/test_registry.h"

namespace revisage {
namespace {

Eigen::MatrixXf random_matrix(int rows, int columns, std::mt19937& random) {
  return Eigen::MatrixXf::NullaryExpr(rows, columns,
                                      [&] { return std::normal_distribution<float>()(random); });
}

}  // namespace

class LleTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void weights_sum_to_one_and_equal_the_closed_form() {
    std::mt19937 random(1);
    for (int trial = 0; trial < 30; ++trial) {
      const int count = 1 + static_cast<int>(random() % 40);
      const Eigen::MatrixXf differences = random_matrix(count, 1 + static_cast<int>(random() % 60), random);
      const Eigen::VectorXf weights =
          lle_weights(differences, {.regularisation = 0.3F, .most_iterations = 100});
      QCOMPARE_LT(std::abs(weights.sum() - 1), 1e-5);
      Eigen::MatrixXf gram = differences * differences.transpose();
      gram.diagonal() *= 1.3F;
      const Eigen::VectorXf exact = gram.ldlt().solve(Eigen::VectorXf::Ones(count));
      QCOMPARE_LT((weights - exact / exact.sum()).norm(), 2e-3);
    }
  }

  void a_member_of_the_dictionary_is_reproduced() {
    std::mt19937 random(2);
    const Eigen::MatrixXf atoms = random_matrix(200, 90, random);
    const Eigen::VectorXf weights = lle_weights(atoms.rowwise() - atoms.row(17));
    QCOMPARE_GT(weights[17], 0.99);
    QCOMPARE_LT((weights.transpose() * atoms - atoms.row(17)).norm(), 0.02);
  }

  void equal_neighbours_share_alike() {
    QVERIFY(lle_weights(Eigen::MatrixXf::Zero(4, 9)).isApprox(Eigen::VectorXf::Constant(4, 0.25F)));
  }
};

const bool registered = testing::add_test<LleTest>();

}  // namespace revisage

#include "lle_test.moc"
