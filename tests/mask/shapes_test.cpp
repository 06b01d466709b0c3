#include "core/mask/shapes.h"

#include <QTest>
#include <numbers>

#include "core/base/error.h"
#include "core/mask/keyed_masks.h"
#include "core/mask/mask_operations.h"
#include "tests/mask/overlap.h"
#include "tests/support/test_registry.h"

namespace revisage {
namespace {

const cv::Size frame(120, 90);

cv::Point2d random_point(cv::RNG& random) {
  return {random.uniform(-30.0, 150.0), random.uniform(-30.0, 120.0)};
}

double distance_to_segment(cv::Point2d point, cv::Point2d from, cv::Point2d to) {
  const cv::Point2d along = to - from;
  return cv::norm(from + along * std::clamp((point - from).dot(along) / along.dot(along), 0.0, 1.0) - point);
}

}  // namespace

class ShapesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_stroke_is_all_that_lies_within_its_radius() {
    cv::RNG random(1);
    for (int round = 0; round < 40; ++round) {
      const double radius = random.uniform(1.0, 20.0);
      const std::vector<Dab> dabs{{random_point(random), radius}, {random_point(random), radius}};
      cv::Mat1b expected(frame);
      for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
          expected(y, x) = distance_to_segment({x + 0.5, y + 0.5}, dabs[0].centre, dabs[1].centre) < radius;
        }
      }
      QCOMPARE(intersection_over_union(stroke_shape(dabs, frame), Mask::from_image(expected)), 1.0);
    }
  }

  void shapes_cover_their_area_and_stay_in_the_frame() {
    QVERIFY(rectangle_shape({-5, 10.2, 20, 9.9}, frame).bounds == cv::Rect(0, 10, 15, 10));
    QVERIFY(rectangle_shape({130, 10, 20, 10}, frame).empty());
    QVERIFY(std::abs(ellipse_shape({10, 10, 80, 40}, frame).area() - std::numbers::pi * 40 * 20) < 20);
    const std::vector<cv::Point2d> twice_round{{10, 10}, {50, 10}, {50, 30}, {10, 30},
                                               {10, 10}, {50, 10}, {50, 30}, {10, 30}};
    QCOMPARE(polygon_shape(twice_round, frame).area(), 800);
  }

  void growing_and_shrinking_move_the_edge_but_not_the_frame_border() {
    const Mask corner = Mask::from_box({0, 0, 20, 20});
    QVERIFY(grown(corner, 3, frame).bounds == cv::Rect(0, 0, 23, 23));
    QVERIFY(grown(corner, -3, frame).bounds == cv::Rect(0, 0, 17, 17));
    QVERIFY(grown(Mask::from_box({30, 30, 6, 6}), -3, frame).empty());
    QCOMPARE(grown(Mask::from_box({{}, frame}), -3, frame).area(), frame.area());
  }

  void a_feather_lies_outside_the_shape() {
    const Keyframes keyframes({{.shape = PackedMask(Mask::from_box({40, 40, 20, 20}))}});
    const SharedMasks masks = keyed_masks(keyframes, {0, 0}, {.feather = 4}, frame);
    Patch patch{.area = {{}, frame}, .opacity = cv::Mat1f(frame, 1)};
    apply_feather(patch, *masks, 0, frame);
    QCOMPARE(patch.opacity(50, 40), 1.0F);
    QCOMPARE(patch.opacity(50, 38), 0.6F);
    QCOMPARE(patch.opacity(50, 35), 0.0F);
  }

  void packing_loses_nothing() {
    cv::RNG random(2);
    for (int round = 0; round < 100; ++round) {
      cv::Mat1b noise(random.uniform(1, 60), random.uniform(1, 60));
      random.fill(noise, cv::RNG::UNIFORM, 0, 256);
      const Mask mask = Mask::from_image(noise > random.uniform(-10, 265), {7, 3});
      const PackedMask read = PackedMask::parse(PackedMask(mask).text(), frame);
      QCOMPARE(read.unpacked().fingerprint(), mask.fingerprint());
    }
  }

  void the_text_of_a_mask_is_fixed() {
    const cv::Mat1b cross = (cv::Mat1b(3, 3) << 0, 1, 0, 1, 1, 1, 0, 1, 0);
    QCOMPARE(PackedMask(Mask::from_image(cross, {4, 5})).text(), "4 5 3 3 CCAEAFA");
    QCOMPARE(PackedMask(Mask::from_box({1, 2, 30, 40})).text(), "1 2 30 40");
  }

  void damaged_masks_are_refused() {
    for (const char* text :
         {"1 2 3", "1 2 3 x", "-1 2 3 4", "1 2 0 4", "119 0 2 2", "2147483647 0 2 2", "4 5 3 3 CCAE",
          "4 5 3 3 CCAEAFAA", "4 5 3 3 D", "4 5 3 3 ////////////", "4 5 3 3 !"}) {
      QVERIFY_THROWS_EXCEPTION(Error, PackedMask::parse(text, frame));
    }
  }
};

const bool registered = testing::add_test<ShapesTest>();

}  // namespace revisage

#include "shapes_test.moc"
