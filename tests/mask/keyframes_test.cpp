#include <QTest>
#include <string>

#include "core/mask/keyed_masks.h"
#include "core/mask/mask_operations.h"
#include "core/mask/shapes.h"
#include "tests/mask/overlap.h"
#include "tests/support/test_registry.h"

namespace revisage {
namespace {

const cv::Size frame(200, 100);
constexpr FrameRange clip{0, 9};

PackedMask box_at(int x) {
  return PackedMask(Mask::from_box({x, 0, 4, 4}));
}

Keyframe key(int at, int x, Reach reach = Reach::both, Motion motion = Motion::hold) {
  return {at, box_at(x), motion, reach};
}

/// Each frame's mask as the digit of its x, or a dot.
std::string picture_of(const Keyframes& keyframes) {
  const SharedMasks masks = keyed_masks(keyframes, clip, {}, frame);
  std::string text;
  for (int index = clip.first; index <= clip.last; ++index) {
    text += masks->fingerprint(index) == 0 ? "." : std::to_string(masks->at(index).bounds.x);
  }
  return text;
}

/// Stands in for a tracker that finds the shape where it was.
Keyframes tracked(Keyframes keyframes) {
  for (const TrackRequest& request : keyframes.missing_tracks(clip)) {
    keyframes = keyframes.with_track(request, {.masks = std::vector(request.length, request.shape)});
  }
  return keyframes;
}

}  // namespace

class KeyframesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_keyframe_holds_as_far_as_it_reaches() {
    QCOMPARE(picture_of(Keyframes({key(4, 1)})), "1111111111");
    QCOMPARE(picture_of(Keyframes({key(4, 1, Reach::forward)})), "....111111");
    QCOMPARE(picture_of(Keyframes({key(4, 1, Reach::backward)})), "11111.....");
    QCOMPARE(picture_of(Keyframes({key(4, 1, Reach::one_frame)})), "....1.....");
  }

  void a_correction_changes_only_its_side() {
    const Keyframes held({key(2, 1)});
    QCOMPARE(picture_of(held.with(key(6, 2))), "1111112222");
    QCOMPARE(picture_of(held.with(key(6, 2, Reach::backward))), "1112222111");
    QCOMPARE(picture_of(held.with(key(6, 2, Reach::one_frame))), "1111112111");
    QCOMPARE(picture_of(held.with({.frame = 6})), "111111....");
  }

  void interpolation_moves_and_reshapes() {
    QCOMPARE(picture_of(Keyframes({key(1, 0, Reach::both, Motion::interpolate), key(7, 6)})), "0012345666");
    QCOMPARE(picture_of(Keyframes({key(1, 0), key(7, 6, Reach::both, Motion::interpolate)})), "0012345666");
    const Mask halfway =
        morphed(ellipse_shape({10, 10, 20, 40}, frame), ellipse_shape({110, 30, 60, 60}, frame), 0.5, frame);
    QVERIFY(intersection_over_union(halfway, ellipse_shape({60, 20, 40, 50}, frame)) > 0.93);
  }

  void a_correction_is_tracked_only_in_its_neighbourhood() {
    const Keyframes first = tracked(Keyframes({key(0, 1, Reach::both, Motion::follow_object)}));
    const Keyframes corrected = first.with(key(7, 2, Reach::both, Motion::follow_object));
    const std::vector<TrackRequest> requests = corrected.missing_tracks(clip);
    QCOMPARE(requests.size(), 2U);
    QVERIFY(requests[0].frame == 7 && requests[0].step == 1 && requests[0].length == 2);
    QVERIFY(requests[1].frame == 7 && requests[1].step == -1 && requests[1].length == 3);
    QCOMPARE(picture_of(tracked(corrected)), "1111222222");
  }

  void a_track_takes_over_where_its_neighbour_was_lost() {
    Keyframes keyframes({key(0, 1, Reach::both, Motion::follow_object)});
    keyframes = keyframes.with_track(keyframes.missing_tracks(clip)[0], {{box_at(1)}, Track::End::lost});
    QCOMPARE(picture_of(tracked(keyframes)), "11........");
    QCOMPARE(picture_of(tracked(keyframes.with(key(9, 2, Reach::both, Motion::follow_object)))),
             "1122222222");
  }

  void requested_tracks_are_all_that_is_needed() {
    cv::RNG random(3);
    for (int round = 0; round < 500; ++round) {
      std::vector<Keyframe> list(random.uniform(1, 5));
      for (Keyframe& keyframe : list) {
        keyframe = key(random.uniform(0, 10), random.uniform(0, 10), static_cast<Reach>(random.uniform(0, 4)),
                       static_cast<Motion>(random.uniform(0, 4)));
      }
      const Keyframes as_requested = tracked(Keyframes(list));
      for (Keyframe& keyframe : list) {
        keyframe.forward_track = keyframe.backward_track =
            std::make_shared<Track>(std::vector(clip.size(), keyframe.shape));
      }
      QVERIFY(as_requested.missing_tracks(clip).empty());
      QCOMPARE(picture_of(as_requested), picture_of(Keyframes(list)));
      QCOMPARE(picture_of(keyframes_from(*keyed_masks(as_requested, clip, {}, frame), clip.size())),
               picture_of(as_requested));
    }
  }
};

const bool registered = testing::add_test<KeyframesTest>();

}  // namespace revisage

#include "keyframes_test.moc"
