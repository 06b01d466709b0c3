#include <QAbstractButton>

#include <opencv2/imgproc.hpp>

#include "core/mask/mask_operations.h"
#include "tests/editor_driver/editor_driver.h"
#include "tests/mask/overlap.h"
#include "tests/support/test_registry.h"

namespace revisage::testing {
namespace {

constexpr int frames = 14;
constexpr int last_with_object = 10;

cv::Rect object_at(int frame) {
  return {10 + 4 * frame, 14 + frame, 24, 20};
}

cv::Mat3b moving_object(int frame) {
  cv::Mat3b picture = drifting_waves({96, 64}, 0);
  cv::Mat3b pattern(5, 6);
  cv::RNG(8).fill(pattern, cv::RNG::UNIFORM, 0, 256);
  if (frame <= last_with_object) cv::resize(pattern, picture(object_at(frame)), object_at(frame).size());
  return picture;
}

void choose_motion(Editor& editor, Motion motion) {
  editor.choose("motion", static_cast<int>(motion));
}

void choose_reach(Editor& editor, Reach reach) {
  editor.choose("reach", static_cast<int>(reach));
}

bool covers(const Mask& mask, cv::Rect box) {
  return intersection_over_union(mask, Mask::from_box(box)) > 0.85;
}

}  // namespace

class PropagationTest : public QObject {
  Q_OBJECT

  Folder folder_;
  std::filesystem::path clip_ =
      write_clip(folder_ / "clip.mkv", {.frames = frames, .draw = moving_object, .options = exact_rgb});

 private Q_SLOTS:
  void a_hold_goes_in_the_chosen_direction() {
    Editor editor(clip_);
    const auto masked = [&] {
      return std::vector{!editor.mask(4).empty(), !editor.mask(5).empty(), !editor.mask(6).empty()};
    };
    editor.go_to(5);
    choose_reach(editor, Reach::one_frame);
    editor.draw_box(logo);
    QCOMPARE(masked(), std::vector({false, true, false}));
    choose_reach(editor, Reach::forward);
    QCOMPARE(masked(), std::vector({false, true, true}));
    choose_reach(editor, Reach::backward);
    QCOMPARE(masked(), std::vector({true, true, false}));
    choose_reach(editor, Reach::both);
    QCOMPARE(masked(), std::vector({true, true, true}));
  }

  void a_moved_mask_is_interpolated() {
    Editor editor(clip_);
    editor.draw_box(object_at(0));
    editor.go_to(10);
    editor.press("V");
    editor.drag({{20, 24}, {60, 34}});
    QVERIFY(editor.mask(5).bounds == object_at(0));
    choose_motion(editor, Motion::interpolate);
    QVERIFY(editor.mask(5).bounds == object_at(5));
  }

  void an_object_is_followed_until_it_is_lost() {
    Editor editor(clip_);
    editor.go_to(4);
    editor.draw_box(object_at(4));
    choose_motion(editor, Motion::follow_object);
    editor.wait_for_tracks();
    for (int frame = 0; frame <= last_with_object; ++frame)
      QVERIFY(covers(editor.mask(frame), object_at(frame)));
    QVERIFY(editor.mask(last_with_object + 1).empty());
    QVERIFY(editor.notice().startsWith("Tracking lost its target at frame 11"));
    editor.click("offer");
    QCOMPARE(editor.frame(), 11);

    editor.press("Ctrl+Z");
    QVERIFY(editor.mask(8).bounds == object_at(4));
    editor.press("Ctrl+Shift+Z");
    QVERIFY(!editor.session.tracking.is_running() && covers(editor.mask(8), object_at(8)));
  }

  void a_correction_redoes_only_its_neighbourhood() {
    Editor editor(clip_);
    choose_motion(editor, Motion::follow_object);
    editor.draw_box(object_at(0));
    editor.wait_for_tracks();
    const auto first_track = editor.layer().keyframes.find(0)->forward_track;
    const auto upper_half = [](int frame) { return object_at(frame) - cv::Size(0, 10); };
    editor.go_to(8);
    editor.drag({{0, 1.0 * upper_half(8).br().y}, {96, 64}}, Qt::ControlModifier);
    editor.wait_for_tracks();
    QCOMPARE(editor.layer().keyframes.find(0)->forward_track, first_track);
    QVERIFY(covers(editor.mask(4), object_at(4)));
    QVERIFY(covers(editor.mask(5), upper_half(5)) && covers(editor.mask(10), upper_half(10)));
  }

  void cancelled_tracking_stays_stopped_until_it_is_chosen_again() {
    Editor editor(clip_);
    editor.draw_box(object_at(0));
    editor.session.tracking.set_paused(true);
    choose_motion(editor, Motion::follow_object);
    QTest::mouseClick(editor.find<QWidget>("tracking").findChild<QAbstractButton*>("cancel"), Qt::LeftButton);
    QVERIFY(!editor.session.tracking.is_running() && editor.mask(3).empty());
    QCOMPARE(editor.layer().keyframes.find(0)->forward_track->end, Track::End::stopped);
    choose_motion(editor, Motion::follow_object);
    editor.wait_for_tracks();
    QVERIFY(covers(editor.mask(3), object_at(3)));
  }

  void a_mask_sticks_to_the_face() {
    Editor editor(write_face_clip(folder_ / "face.mkv", 6));
    editor.draw_box(cheek);
    choose_motion(editor, Motion::stick_to_face);
    editor.wait_for_tracks();
    QVERIFY(intersection_over_union(editor.mask(5), Mask::from_box(cheek + 5 * face_step)) > 0.8);
  }

  void sticking_where_there_is_no_face_says_so() {
    Editor editor(clip_);
    editor.draw_box(object_at(0));
    choose_motion(editor, Motion::stick_to_face);
    editor.wait_for_tracks();
    QVERIFY(editor.notice().startsWith("There is no face under the mask"));
  }

  void a_track_that_fails_does_not_stop_the_others() {
    Editor editor(clip_);
    editor.draw_box(object_at(0));
    editor.command("add_layer");
    editor.draw_box(object_at(0));
    // One edit, so that both tracks are waiting when the first fails.
    editor.session.document.edit("Track", [](Project& project) {
      for (Layer& layer : project.layers) {
        Keyframe keyframe = *layer.keyframes.find(0);
        keyframe.motion = &layer == &project.layers.front() ? Motion::stick_to_face : Motion::follow_object;
        layer.keyframes = layer.keyframes.with(keyframe);
      }
    });
    editor.wait_for_tracks();
    QVERIFY(covers(editor.mask(5), object_at(5)));
  }
};

const bool registered = add_test<PropagationTest>();

}  // namespace revisage::testing

#include "propagation_test.moc"
