#include "core/exemplar/exemplar_fill.h"

#include <QTest>

#include "tests/support/test_registry.h"

namespace revisage {
namespace {

cv::Mat3f stripes() {
  cv::Mat3f picture(120, 160, cv::Vec3f(0.8F, 0.7F, 0.6F));
  for (int y = 0; y < picture.rows; y += 24) picture.rowRange(y, y + 12) = cv::Vec3f(0.2F, 0.2F, 0.3F);
  return picture;
}

cv::Mat1b box(cv::Size size, cv::Rect area) {
  cv::Mat1b hole = cv::Mat1b::zeros(size);
  hole(area) = 255;
  return hole;
}

}  // namespace

class ExemplarFillTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void carries_stripes_across_the_hole() {
    const cv::Mat3f truth = stripes();
    const cv::Rect area(55, 40, 50, 40);
    const cv::Mat3f fill = fill_from_surroundings(truth, box(truth.size(), area));
    // A smooth fill is 0.2 off on average.
    QCOMPARE_LT(cv::norm(fill(area), truth(area), cv::NORM_L1) / (3 * area.area()), 0.08);
  }

  void keeps_the_grain() {
    cv::Mat3f grain(120, 160);
    cv::RNG(2).fill(grain, cv::RNG::NORMAL, 0.5, 0.05);
    const cv::Rect area(55, 40, 50, 40);
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(fill_from_surroundings(grain, box(grain.size(), area))(area), mean, deviation);
    QCOMPARE_LT(std::abs(mean[0] - 0.5), 0.02);
    QCOMPARE_GT(deviation[0], 0.025);
  }

  void never_copies_what_is_unusable() {
    cv::Mat3f picture(100, 100, cv::Vec3f(0.2F, 0.2F, 0.2F));
    const cv::Rect face(0, 0, 100, 30);
    picture(face) = cv::Vec3f(1, 0, 0);
    const cv::Rect area(30, 34, 40, 40);
    const cv::Mat3f fill =
        fill_from_surroundings(picture, box(picture.size(), area), {.unusable = box(picture.size(), face)});
    QCOMPARE_LT(cv::norm(fill(area), picture(area), cv::NORM_INF), 0.02);
  }

  void changes_only_the_hole_and_ignores_what_was_in_it() {
    cv::RNG random(3);
    for (int trial = 0; trial < 40; ++trial) {
      const cv::Size size(random.uniform(1, 90), random.uniform(1, 90));
      cv::Mat3f picture(size);
      random.fill(picture, cv::RNG::UNIFORM, 0, 1);
      const cv::Point corner(random.uniform(0, size.width), random.uniform(0, size.height));
      const cv::Mat1b hole =
          box(size, cv::Rect(corner - cv::Point(20, 20), cv::Size(40, 30)) & cv::Rect({}, size));
      const cv::Mat3f fill = fill_from_surroundings(picture, hole);
      QVERIFY(cv::checkRange(fill, true, nullptr, -0.01, 1.01));
      QCOMPARE(cv::norm(fill, picture, cv::NORM_INF, ~hole), 0);
      picture.setTo(1, hole);
      QCOMPARE(cv::norm(fill, fill_from_surroundings(picture, hole), cv::NORM_INF), 0);
    }
  }
};

const bool registered = testing::add_test<ExemplarFillTest>();

}  // namespace revisage

#include "exemplar_fill_test.moc"
