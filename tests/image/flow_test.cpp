#include "core/image/flow.h"

#include <QTest>

#include <opencv2/imgproc.hpp>

#include "core/image/pixels.h"
#include "tests/support/test_registry.h"

namespace revisage {
namespace {

cv::Mat3f texture(cv::RNG& random) {
  cv::Mat3f sum(160, 160, cv::Vec3f::all(0.5F));
  for (const double sigma : {1.5, 4.0, 10.0}) {
    cv::Mat3f noise(sum.size());
    random.fill(noise, cv::RNG::NORMAL, 0, 0.3 * sigma);
    cv::GaussianBlur(noise, noise, {}, sigma);
    sum += noise;
  }
  return sum;
}

class FlowTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void flow_crosses_gaps_and_a_change_of_light() {
    cv::RNG random(1);
    for (int trial = 0; trial < 8; ++trial) {
      const cv::Mat3f scene = texture(random);
      const cv::Point shift(random.uniform(-12, 13), random.uniform(-12, 13));
      const cv::Rect view(16, 16, 128, 128);
      cv::Mat1b hole(view.size(), 0);
      const cv::Rect gap(40, 44, 44, 36);
      hole(gap) = 255;
      const cv::Mat3f brighter(scene(view - shift) + cv::Scalar::all(0.02));
      const cv::Mat2f flow =
          FlowSource(grey_of(masked(scene(view), hole))).flow_to(grey_of(masked(brighter, hole)));
      QCOMPARE_LT(cv::norm(flow(gap) - cv::Scalar(shift.x, shift.y), cv::NORM_INF), 0.4);
    }
  }

  void a_smooth_fill_continues_a_slope_and_keeps_known_pixels() {
    cv::Mat3f slope(61, 83);
    slope.forEach([](cv::Vec3f& pixel, const int* at) { pixel = {at[0] / 100.0F, at[1] / 100.0F, 0.5F}; });
    cv::Mat1b hole(slope.size(), 0);
    hole(cv::Rect(21, 13, 37, 30)) = 255;
    const cv::Mat3f filled = smooth_fill(masked(slope, hole));
    QCOMPARE_LT(cv::norm(filled, slope, cv::NORM_INF), 0.03);
    QCOMPARE(cv::norm(filled, slope, cv::NORM_INF, ~hole), 0.0);
  }

  void a_seamless_fill_takes_out_an_offset() {
    cv::RNG random(2);
    const cv::Mat3f scene = texture(random);
    cv::Mat1b hole(scene.size(), 0);
    cv::circle(hole, {70, 90}, 40, 255, cv::FILLED);
    const cv::Mat3f guess(scene + cv::Scalar(0.1, -0.2, 0.05));
    QCOMPARE_LT(cv::norm(seamless_fill(masked(scene, hole), guess), scene, cv::NORM_INF), 1e-4);
  }
};

const bool registered = testing::add_test<FlowTest>();

}  // namespace
}  // namespace revisage

#include "flow_test.moc"
