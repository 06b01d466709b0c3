#include "core/numeric/grid_solver.h"

#include <QTest>

#include "tests/support/test_registry.h"

namespace revisage {

class GridSolverTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void integrates_the_steps_of_any_image() {
    cv::RNG random(1);
    for (const cv::Size size : {cv::Size(1, 1), cv::Size(1, 9), cv::Size(2, 2), cv::Size(61, 38)}) {
      cv::Mat1f image(size);
      PixelPairs<float> links{cv::Mat1f(size), cv::Mat1f(size)};
      for (cv::Mat1f* values : {&image, &links.right, &links.down}) {
        random.fill(*values, cv::RNG::UNIFORM, 0.05, 1);
      }
      cv::Mat1f anchors = cv::Mat1f::zeros(size);
      anchors(0, 0) = GridSolver::firm;
      const cv::Mat1f targets(size, image(0, 0));
      const cv::Mat1f solution = GridSolver(links, anchors).solve(targets, steps_of(image), 1e-5F);
      QCOMPARE_LT(cv::norm(solution, image, cv::NORM_INF), 1e-3);
    }
  }

  void stretches_a_ramp_between_two_anchors() {
    cv::Mat1f anchors = cv::Mat1f::zeros(20, 101);
    for (const int x : {0, 100}) anchors.col(x) = GridSolver::firm;
    cv::Mat1f targets = cv::Mat1f::zeros(anchors.size());
    targets.col(100) = 1;
    const cv::Mat1f ramp = GridSolver(anchors).solve(targets);
    for (int x = 0; x <= 100; ++x) QCOMPARE_LT(std::abs(ramp(7, x) - x / 100.0), 2e-3);
  }
};

const bool registered = testing::add_test<GridSolverTest>();

}  // namespace revisage

#include "grid_solver_test.moc"
