#include "core/watermark/overlay.h"

#include <QTest>

#include <opencv2/imgproc.hpp>

#include "core/watermark/pixel_tools.h"
#include "core/watermark/silhouette.h"
#include "core/watermark/ycc.h"
#include "tests/support/test_registry.h"
#include "tests/watermark/scenes.h"

namespace revisage {
namespace {

using namespace testing;
using Finish = OverlayDesign::Finish;
constexpr int frames = 12;

/// A drawn overlay on the landscape, and what was learned of it.
struct Trial {
  Trial(const OverlayDesign& design, int speed, int seed = 1)
      : drawn(design, scene_size, frames), box(drawn.box(0)), area(expanded(box, 8)) {
    std::vector<cv::Mat3f> ycc;
    for (int frame = 0; frame < frames; ++frame) {
      truth.push_back(landscape(frame, speed, seed)(area));
      cv::Mat3f marked = truth.back().clone();
      cv::Mat3f boxed = marked(box - area.tl());
      drawn.draw(frame, boxed);
      ycc.push_back(to_ycc(marked));
    }
    seen = ycc;
    overlay = learn_overlay(FrameStack(ycc), Mask::from_box(box).within(area));
  }

  double psnr(int frame) const {
    return cv::PSNR(unblend(overlay->matte, seen[frame], overlay->strength_in(seen[frame])), truth[frame], 1);
  }

  DrawnOverlay drawn;
  cv::Rect box;
  cv::Rect area;
  std::vector<cv::Mat3f> truth;
  std::vector<cv::Mat3f> seen;
  std::optional<Overlay> overlay;
};

}  // namespace

class OverlayTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void unblends_marks_of_any_colour_and_opacity() {
    cv::RNG random(7);
    for (int seed = 1; seed <= 6; ++seed) {
      OverlayDesign design{.font = static_cast<OverlayDesign::Font>(seed % 4),
                           .opacity = random.uniform(0.25F, 0.7F),
                           .width = 0.7F};
      for (float& channel : design.colour.val) channel = static_cast<float>(random.uniform(0, 2));
      const Trial trial(design, 9, seed);
      QVERIFY(trial.overlay && !trial.overlay->matte.empty());
      QCOMPARE(cv::countNonZero(trial.overlay->hole), 0);
      const cv::Mat1b inked(trial.drawn.coverage() > 0.99);
      const double opacity = cv::mean(trial.overlay->matte.opacity(trial.box - trial.area.tl()), inked)[0];
      QCOMPARE_LT(std::abs(opacity - design.opacity), 0.06);
      QCOMPARE_GT(trial.psnr(5), 36);
    }
  }

  void unblends_soft_edges_shadows_outlines_and_plates() {
    for (const Finish finish : {Finish::soft, Finish::shadow, Finish::outline, Finish::plate}) {
      const Trial trial({.finish = finish, .width = 0.7F}, 9);
      QVERIFY(trial.overlay && !trial.overlay->matte.empty());
      QCOMPARE_GT(trial.psnr(5), 33);
    }
  }

  void keeps_a_still_picture_out_of_the_matte() {
    const Trial trial({.width = 0.7F}, 0);
    QVERIFY(trial.overlay && !trial.overlay->matte.empty());
    QCOMPARE_GT(trial.psnr(0), 38);
    cv::Mat3f elsewhere = landscape(0, 0, 99)(trial.area).clone();
    const cv::Mat3f truth = elsewhere.clone();
    cv::Mat3f boxed = elsewhere(trial.box - trial.area.tl());
    trial.drawn.draw(0, boxed);
    QCOMPARE_GT(cv::PSNR(unblend(trial.overlay->matte, to_ycc(elsewhere), 1), truth, 1), 36);
  }

  void a_thick_white_mark_on_a_light_wall_is_unblended_throughout() {
    const cv::Rect bar(60, 60, 200, 40);
    std::vector<cv::Mat3f> ycc;
    for (int frame = 0; frame < frames; ++frame) {
      cv::Mat3f picture(landscape(frame, 2) * 0.1 + cv::Scalar::all(0.76));
      picture.colRange(180 + 3 * frame, picture.cols) -= cv::Scalar::all(0.6);
      picture(bar) = picture(bar) / 2 + cv::Scalar::all(0.5);
      ycc.push_back(to_ycc(picture));
    }
    const auto overlay =
        learn_overlay(FrameStack(ycc), Mask::from_box(expanded(bar, 16)).within({{}, scene_size}));
    QVERIFY(overlay && !overlay->matte.empty());
    QCOMPARE(cv::countNonZero(overlay->hole), 0);
    QCOMPARE_LT(std::abs(overlay->matte.opacity(80, 100)[0] - 0.5), 0.05);
  }

  void black_paint_deep_inside_a_plate_is_covered() {
    cv::Mat1b plate = cv::Mat1b::zeros(scene_size);
    plate(cv::Rect(60, 30, 200, 120)) = 255;
    cv::Mat3f picture = landscape(0, 0).setTo(1, plate);
    const cv::Rect writing(130, 70, 60, 40);
    picture(writing).setTo(0);
    plate(writing) = 0;
    QCOMPARE(cv::countNonZero(with_halo(FrameStack({to_ycc(picture)}), plate)(writing)), writing.area());
  }

  void a_plate_that_the_frame_cuts_off_is_covered_within_its_outline() {
    const cv::Rect inside(0, 62, 118, 46);
    cv::Mat1b outline = cv::Mat1b::zeros(scene_size);
    outline(cv::Rect(0, 60, 120, 50)) = 255;
    outline(inside) = 0;
    cv::Mat3f picture = landscape(0, 0).setTo(0, outline);
    picture(inside).setTo(1);
    QCOMPARE(cv::countNonZero(with_halo(FrameStack({to_ycc(picture)}), outline)(inside)), inside.area());
  }

  void a_line_of_a_captions_colour_is_left_if_it_outlasts_it() {
    const DrawnOverlay caption({.opacity = 1, .width = 0.7F}, scene_size, frames);
    const cv::Rect box = caption.box(0);
    const cv::Rect line(0, box.y - 14, scene_size.width, 4);
    std::vector<cv::Mat3f> with;
    std::vector<cv::Mat3f> without;
    for (int frame = 0; frame < frames; ++frame) {
      cv::Mat3f picture(landscape(frame, 9) / 2);
      picture(line).setTo(1);
      without.push_back(to_ycc(picture));
      cv::Mat3f boxed = picture(box);
      caption.draw(frame, boxed);
      with.push_back(to_ycc(picture));
    }
    const auto overlay =
        learn_overlay(FrameStack(with), Mask::from_box(expanded(box, 20)).within({{}, scene_size}), without);
    QVERIFY(overlay);
    QCOMPARE_LT(cv::norm(caption.coverage(), cv::NORM_INF, ~overlay->hole(box)), 0.25);
    QCOMPARE(cv::countNonZero(overlay->hole(line)), 0);
  }

  void follows_a_fade() {
    const Trial trial({.fades_in = true, .width = 0.7F}, 9);
    QVERIFY(trial.overlay && !trial.overlay->matte.empty());
    QCOMPARE(trial.overlay->strength_in(trial.seen[1]), 0);
    QCOMPARE_LT(std::abs(trial.overlay->strength_in(trial.seen[4]) - 1.F / 3), 0.05);
    QCOMPARE(trial.overlay->strength_in(trial.seen[9]), 1);
    QCOMPARE_GT(trial.psnr(5), 37);
  }

  void tightens_to_all_of_an_opaque_overlay_and_little_else() {
    for (const Finish finish : {Finish::none, Finish::shadow, Finish::outline}) {
      for (const int speed : {0, 9}) {
        const Trial trial({.opacity = 1, .finish = finish, .width = 0.7F}, speed);
        QVERIFY(trial.overlay && trial.overlay->matte.empty());
        const cv::Mat1b hole = trial.overlay->hole(trial.box - trial.area.tl());
        QCOMPARE_LT(cv::norm(trial.drawn.coverage(), cv::NORM_INF, ~hole), 0.25);
        QCOMPARE(cv::countNonZero(hole & ~dilated(trial.drawn.coverage() > 0.02, 8)), 0);
      }
    }
  }

  void a_flat_patch_of_the_pictures_own_tone_is_opaque() {
    for (int seed = 1; seed <= 8; ++seed) {
      cv::Mat1b patch = cv::Mat1b::zeros(100, 120);
      cv::ellipse(patch, {60, 50}, {40, 26}, 20 * seed, 0, 360, 255, cv::FILLED);
      std::vector<cv::Mat3f> ycc;
      for (int frame = 0; frame < frames; ++frame) {
        cv::Mat3f picture(landscape(frame, seed % 2, seed)(cv::Rect({}, patch.size())) * 0.3 +
                          cv::Scalar(0.5, 0.3, 0.2));
        ycc.push_back(to_ycc(picture.setTo(0.5, patch)));
      }
      const auto overlay = learn_overlay(FrameStack(ycc), seed <= 4 ? patch : dilated(patch, 6));
      QVERIFY(!overlay || (overlay->matte.empty() && cv::countNonZero(patch & ~overlay->hole) == 0));
    }
  }

  void a_fill_whose_outline_has_a_break_is_covered_like_the_others() {
    cv::Mat3f picture = landscape(0, 0);
    cv::Mat1b outline = cv::Mat1b::zeros(scene_size);
    cv::Mat1b fills = cv::Mat1b::zeros(scene_size);
    for (int x = 40; x < 280; x += 40) {
      outline(cv::Rect(x, 60, 14, 50)) = 255;
      fills(cv::Rect(x + 2, 62, 10, 46)) = 255;
    }
    picture.setTo(0, outline).setTo(1, fills);
    outline.setTo(0, fills)(cv::Rect(40, 80, 2, 8)) = 0;
    QCOMPARE(cv::countNonZero(fills & ~with_halo(FrameStack({to_ycc(picture)}), outline)), 0);
  }

  void a_step_in_colour_gets_a_wider_halo() {
    cv::Mat1b core = cv::Mat1b::zeros(scene_size);
    core(cv::Rect(100, 60, 80, 50)) = 255;
    const auto halo_of = [&](const cv::Scalar& paint) {
      std::vector<cv::Mat3f> ycc;
      for (const float grey : {0.3F, 0.4F})
        ycc.push_back(to_ycc(cv::Mat3f(scene_size, cv::Vec3f::all(grey)).setTo(paint, core)));
      return 100 - cv::boundingRect(with_halo(FrameStack(ycc), core)).x;
    };
    QCOMPARE(halo_of({1, 1, 1}), 1);
    QCOMPARE(halo_of({0.9, 0, 0.3}), 2);
  }

  void the_corner_of_a_hard_shadow_is_covered() {
    cv::Mat1b core = cv::Mat1b::zeros(scene_size);
    const cv::Rect stroke(100, 60, 8, 40);
    core(stroke) = 255;
    std::vector<cv::Mat3f> ycc;
    for (const float grey : {0.5F, 0.6F}) {
      cv::Mat3f picture(scene_size, cv::Vec3f::all(grey));
      picture(stroke + cv::Point(2, 2)).setTo(0);
      ycc.push_back(to_ycc(picture.setTo(1, core)));
    }
    QCOMPARE(cv::countNonZero(with_halo(FrameStack(ycc), core)(stroke + cv::Point(2, 2))), stroke.area());
  }

  void finds_nothing_in_scenery() {
    for (const int speed : {0, 1, 9}) QVERIFY(!Trial({.opacity = 0}, speed).overlay);
  }

  void does_not_tighten_to_a_detail_in_a_corner_of_the_mask() {
    std::vector<cv::Mat3f> ycc;
    for (int frame = 0; frame < frames; ++frame) {
      cv::Mat3f picture = landscape(frame, 9);
      cv::circle(picture, {50, 50}, 18, cv::Scalar::all(1), cv::FILLED);
      ycc.push_back(to_ycc(picture));
    }
    QVERIFY(!learn_overlay(FrameStack(ycc), Mask::from_box({20, 20, 280, 140}).within({{}, scene_size})));
  }

  void copes_with_any_small_stack() {
    cv::RNG random(5);
    for (int trial = 0; trial < 60; ++trial) {
      const cv::Size size(random.uniform(1, 50), random.uniform(1, 50));
      cv::Mat3f picture(size);
      random.fill(picture, cv::RNG::UNIFORM, 0, trial % 3 * 0.5);
      cv::circle(picture, size / 2, random.uniform(1, 20), cv::Scalar::all(random.uniform(0., 1.)),
                 cv::FILLED);
      const cv::Mat1b mask =
          Mask::from_box(expanded({{}, size}, -trial % 2 * std::min(size.width, size.height) / 5))
              .within({{}, size});
      const auto overlay = learn_overlay(FrameStack(std::vector(1 + trial % 4, to_ycc(picture))), mask);
      if (!overlay) continue;
      QCOMPARE(cv::countNonZero(overlay->hole & ~mask), 0);
      QVERIFY(overlay->matte.empty() || cv::checkRange(unblend(overlay->matte, to_ycc(picture), 1)));
    }
  }
};

const bool registered = add_test<OverlayTest>();

}  // namespace revisage

#include "overlay_test.moc"
