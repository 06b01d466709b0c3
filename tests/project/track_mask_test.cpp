#include <QTest>

#include <opencv2/imgproc.hpp>

#include "core/mask/mask_operations.h"
#include "core/mask/shapes.h"
#include "core/project/project_tracks.h"
#include "tests/mask/overlap.h"
#include "tests/support/clips.h"
#include "tests/support/test_registry.h"

namespace revisage {
namespace {

const cv::Size frame_size(256, 192);

Resources resources() {
  return {.data_folder = testing::data_folder()};
}

cv::Mat3b texture(int seed, double grain) {
  cv::Mat3f noise(frame_size);
  cv::RNG(seed).fill(noise, cv::RNG::NORMAL, 0, 1);
  cv::GaussianBlur(noise, noise, {}, grain);
  cv::Mat3b picture;
  noise.convertTo(picture, CV_8U, 170 * grain, 128);
  return picture;
}

/// Where each pixel of a frame lies in frame 0: a swing, a turn, a change of size and a ripple.
cv::Mat2f known_warp(int frame, double swing) {
  const cv::Point2d centre(frame_size.width / 2.0, frame_size.height / 2.0);
  const cv::Point2d place =
      centre + swing * cv::Point2d(std::sin(frame * 0.11), 0.5 * std::sin(frame * 0.07));
  const double angle = 0.35 * std::sin(frame * 0.06);
  const double scale = 1 + 0.18 * std::sin(frame * 0.045);
  const double ripple = 3 * std::sin(frame * 0.09);
  cv::Mat2f positions(frame_size);
  for (int y = 0; y < positions.rows; ++y) {
    for (int x = 0; x < positions.cols; ++x) {
      const cv::Point2d off = (cv::Point2d(x, y) - place) / scale;
      positions(y, x) = cv::Vec2d(
          centre.x + off.x * std::cos(angle) - off.y * std::sin(angle) + ripple * std::sin(off.y / 25),
          centre.y + off.x * std::sin(angle) + off.y * std::cos(angle));
    }
  }
  return positions;
}

cv::Mat warped(const cv::Mat& picture, int frame, double swing) {
  cv::Mat result;
  cv::remap(picture, result, known_warp(frame, swing), {}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return result;
}

Mask true_mask(const Mask& shape, int frame, double swing) {
  return Mask::from_image(warped(shape.within({{}, frame_size}), frame, swing) >= 128);
}

double worst_overlap(const Track& track, const TrackRequest& request, const Mask& shape, double swing) {
  double worst = 1;
  for (int index = 0; index < track.length(); ++index) {
    const Mask truth = true_mask(shape, request.frame + request.step * (index + 1), swing);
    worst = std::min(worst, intersection_over_union(track.masks[index].unpacked(), truth));
  }
  qInfo("worst IoU over %d frames: %.3f", track.length(), worst);
  return worst;
}

}  // namespace

class TrackMaskTest : public QObject {
  Q_OBJECT

  static constexpr double object_swing = 70;
  testing::Folder folder_;
  Mask object_ =
      united(ellipse_shape({100, 76, 56, 44}, frame_size), rectangle_shape({118, 58, 12, 30}, frame_size));

  std::shared_ptr<const Video> clip_of(int frames, const std::function<cv::Mat3b(int)>& draw) const {
    const std::string name = std::string(QTest::currentTestFunction()) + ".mp4";
    return Video::open(
        testing::write_clip(folder_ / name, {.size = frame_size, .frames = frames, .draw = draw}));
  }

  /// The object swings one way while the background pans another.
  cv::Mat3b object_scene(int frame, int background = 1, bool with_object = true) const {
    cv::Mat3b picture;
    cv::warpAffine(texture(background, 4), picture, cv::Matx23d(1, 0, -0.7 * frame, 0, 1, 0), frame_size,
                   cv::INTER_LINEAR, cv::BORDER_REFLECT);
    const cv::Mat1b covered = true_mask(object_, frame, object_swing).within({{}, frame_size});
    if (with_object) warped(texture(9, 2.5), frame, object_swing).copyTo(picture, covered);
    return picture;
  }

 private Q_SLOTS:
  void an_object_is_followed_for_100_frames_each_way() {
    const auto video = clip_of(101, [this](int frame) { return object_scene(frame); });
    for (const int start : {0, 100}) {
      const TrackRequest request{start, PackedMask(true_mask(object_, start, object_swing)),
                                 Motion::follow_object, start == 0 ? 1 : -1, 100};
      const Track track = make_track(video, request, resources(), {});
      QCOMPARE(track.length(), 100);
      QVERIFY(worst_overlap(track, request, object_, object_swing) >= 0.85);
    }
  }

  void a_loose_mask_moves_with_the_object_inside_it() {
    const Mask loose = grown(object_, 5, frame_size);
    const TrackRequest request{0, PackedMask(loose), Motion::follow_object, 1, 50};
    const Track track =
        make_track(clip_of(51, [this](int frame) { return object_scene(frame); }), request, resources(), {});
    QCOMPARE(track.length(), 50);
    QVERIFY(worst_overlap(track, request, loose, object_swing) >= 0.8);
  }

  void a_patch_sticks_to_a_face_for_100_frames() {
    constexpr double swing = 35;
    const auto sample = Video::open(resources().data_folder / "samples/WolfgangLanger_Pexels.mp4");
    cv::Mat3b face;
    cv::resize(VideoReader(sample).read(0).picture(sample->size())(cv::Rect(200, 30, 440, 330)), face,
               frame_size, 0, 0, cv::INTER_AREA);
    const Mask patch = ellipse_shape({104, 88, 36, 32}, frame_size);
    face.setTo(cv::Scalar(40, 160, 220), patch.within({{}, frame_size}));
    const TrackRequest request{0, PackedMask(patch), Motion::stick_to_face, 1, 100};
    const Track track = make_track(clip_of(101, [&](int frame) { return warped(face, frame, swing); }),
                                   request, resources(), {});
    QCOMPARE(track.length(), 100);
    QVERIFY(worst_overlap(track, request, patch, swing) >= 0.85);
  }

  void without_a_face_there_is_nothing_to_stick_to() {
    const auto video = clip_of(3, [this](int frame) { return object_scene(frame); });
    QVERIFY_THROWS_EXCEPTION(
        Error, make_track(video, {0, PackedMask(object_), Motion::stick_to_face, 1, 2}, resources(), {}));
  }

  void tracking_stops_at_a_cut_even_if_the_object_stays() {
    const auto video = clip_of(16, [this](int frame) { return object_scene(frame, frame < 8 ? 1 : 2); });
    for (const int start : {0, 15}) {
      const Track track = make_track(video,
                                     {start, PackedMask(true_mask(object_, start, object_swing)),
                                      Motion::follow_object, start == 0 ? 1 : -1, 15},
                                     resources(), {});
      QCOMPARE(track.end, Track::End::cut);
      QCOMPARE(track.length(), 7);
    }
  }

  void tracking_stops_when_the_object_vanishes() {
    const auto video = clip_of(12, [this](int frame) { return object_scene(frame, 1, frame < 6); });
    const Track track =
        make_track(video, {0, PackedMask(object_), Motion::follow_object, 1, 11}, resources(), {});
    QCOMPARE(track.end, Track::End::lost);
    QCOMPARE(track.length(), 5);
  }

  void any_shape_gives_masks_inside_the_frame() {
    const auto video = clip_of(4, [this](int frame) { return object_scene(frame); });
    const cv::Rect whole({}, frame_size);
    std::vector<cv::Rect> boxes{whole, {0, 0, 1, 1}, {0, 191, 256, 1}, {250, 0, 6, 192}};
    cv::RNG random(6);
    while (boxes.size() < 16) {
      boxes.push_back(cv::Rect(random.uniform(0, 256), random.uniform(0, 192), random.uniform(1, 60),
                               random.uniform(1, 60)) &
                      whole);
    }
    for (const cv::Rect& box : boxes) {
      const Track track = make_track(video, {0, PackedMask(Mask::from_box(box)), Motion::follow_object, 1, 3},
                                     resources(), {});
      QVERIFY(track.length() == 3 || track.end == Track::End::lost);
      for (const PackedMask& mask : track.masks) QVERIFY((mask.bounds() & whole) == mask.bounds());
    }
  }
};

const bool registered = testing::add_test<TrackMaskTest>();

}  // namespace revisage

#include "track_mask_test.moc"
