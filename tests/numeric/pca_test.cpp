#include "core/numeric/pca.h"

#include <QTest>

#include "tests/support/test_registry.h"

namespace revisage {
namespace {

/// Samples whose strength falls by a third from each of `rank` directions to the next.
cv::Mat1f random_samples(cv::Size size, int rank, cv::RNG& random) {
  cv::Mat1f amounts(size.height, rank);
  cv::Mat1f directions(rank, size.width);
  random.fill(amounts, cv::RNG::NORMAL, 0, 1);
  for (int row = 0; row < rank; ++row)
    random.fill(directions.row(row), cv::RNG::NORMAL, 0, std::pow(1.5, -row));
  return cv::Mat(amounts * directions);
}

}  // namespace

class PcaTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void components_are_those_of_an_exact_svd() {
    cv::RNG random(1);
    for (int trial = 0; trial < 10; ++trial) {
      const cv::Mat1f samples =
          random_samples({random.uniform(40, 200), random.uniform(40, 200)}, 30, random);
      const cv::SVD exact(samples);
      const cv::Mat1f components = principal_components(samples, 5);
      QCOMPARE(components.size(), cv::Size(samples.cols, 5));
      for (int row = 0; row < components.rows; ++row) {
        const cv::Mat wanted = exact.vt.row(row) * exact.w.at<float>(row) / std::sqrt(samples.rows);
        const double sign = std::copysign(1, components.row(row).dot(wanted));
        QCOMPARE_LT(cv::norm(sign * components.row(row), wanted) / cv::norm(wanted), 1e-3);
      }
    }
  }

  void components_past_the_rank_are_zero() {
    cv::RNG random(2);
    const cv::Mat1f components = principal_components(random_samples({50, 6}, 3, random), 10);
    QCOMPARE(components.rows, 10);
    QCOMPARE_GT(cv::norm(components.row(2)), 0.1);
    QCOMPARE_LT(cv::norm(components.rowRange(3, 10)), 1e-3);
  }
};

const bool registered = testing::add_test<PcaTest>();

}  // namespace revisage

#include "pca_test.moc"
