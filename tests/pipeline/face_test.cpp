#include <QTest>
#include <future>
#include <latch>

#include "core/face/face_tracker.h"
#include "core/image/image_file.h"
#include "core/nn_interface/pack.h"
#include "core/training/face_model_builder.h"
#include "core/training/fitted_truth.h"
#include "core/training/pack_builder.h"
#include "tests/pipeline/faces.h"
#include "tests/support/test_registry.h"

namespace revisage {
namespace {

using testing::shipped_kit;
using testing::talking_head;

double mean_distance(const Landmarks& a, const Landmarks& b) {
  double sum = 0;
  for (int index = 0; index < landmark_count; ++index) sum += cv::norm(flat(a[index] - b[index]));
  return sum / landmark_count / eye_distance(a);
}

std::vector<FaceTrack> tracks_in(const StoredFootage& footage,
                                 const std::vector<FaceCorrection>& corrections = {}) {
  Landmarker landmarker(shipped_kit().landmark_files);
  return track_faces(shipped_kit(), landmarker, footage, {0, footage.frame_count() - 1},
                     footage.frame(0, {})->bounds(), corrections, {});
}

StoredFootage head_behind(cv::Rect box, int frames) {
  cv::Mat1b hole(talking_head()[0].size(), 0);
  hole(box) = 255;
  StoredFootage footage;
  for (int frame = 0; frame < frames; ++frame)
    footage.add(masked(colour_of(wholly_known(talking_head()[2 * frame])), hole));
  return footage;
}

class FaceTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  // It comes first, since only a program's first import can go wrong.
  void threads_may_load_the_networks_at_the_same_moment() {
    const LandmarkFiles& files = shipped_kit().landmark_files;
    std::vector<std::future<void>> loads(8);
    std::latch ready(std::ssize(loads));
    for (std::future<void>& load : loads) {
      load = std::async(std::launch::async, [&] {
        ready.arrive_and_wait();
        const Landmarker landmarker(files);
      });
    }
    for (std::future<void>& load : loads) QVERIFY_THROWS_NO_EXCEPTION(load.get());
  }

  void a_fit_recovers_a_planted_face_whatever_hidden_landmarks_say() {
    cv::RNG random(1);
    for (int trial = 0; trial < 6; ++trial) {
      FaceCoefficients planted{
          .pose = {{random.uniform(-1.0F, 1.0F), random.uniform(-0.4F, 0.4F), random.uniform(-3.0F, 3.0F)},
                   {300, 200},
                   90}};
      random.fill(planted.identity, cv::RNG::NORMAL, 0, 0.7);
      random.fill(planted.expression, cv::RNG::NORMAL, 0, 0.7);
      const Landmarks truth = posed(shape_of(shipped_kit().model, planted), planted.pose);
      Observation observation{truth};
      for (int index = 0; index < landmark_count; index += 3) {
        observation.seen[index] = 0;
        observation.points[index].x += 25;
      }
      const FaceFit fit = fit_shape(shipped_kit().model, observation, {}, true);
      QCOMPARE_LT(mean_distance(truth, fit.points), 0.015);
      QCOMPARE_LT(cv::norm(fit.coefficients.pose.angles - planted.pose.angles), 0.08);
    }
  }

  void unwrapping_and_rendering_undo_each_other() {
    const StoredFootage footage = head_behind({90, 130, 40, 30}, 1);
    const Landmarks points = tracks_in(footage).at(0).at(0).points;
    const UvMapping mapping(shipped_kit().model.chart, 256);
    const UvFace face = mapping.unwrap(*footage.frame(0, {}), points);
    const MaskedImage back = mapping.render(face.texture, points, {224, 224});
    const cv::Rect brow_and_eyes(70, 60, 84, 56);
    QCOMPARE_LT(cv::norm(back(brow_and_eyes), wholly_known(talking_head()[0])(brow_and_eyes), cv::NORM_L1) /
                    brow_and_eyes.area(),
                0.03);
    QCOMPARE_LT(back(145, 110)[3], 0.01F);
    QCOMPARE_GT(cv::sum(face.missing())[0], 40.0 * 30);
  }

  void a_turned_head_hides_its_far_side() {
    const Landmarks turned =
        posed(as_landmarks(shipped_kit().model.mean_shape), {{1.05F, 0, 0}, {112, 112}, 90});
    const cv::Mat1f valid =
        shipped_kit().uv.unwrap(StoredFrame(wholly_known(talking_head()[0])), turned).valid;
    QCOMPARE_LT(cv::mean(valid(cv::Rect(18, 55, 20, 25)))[0], 0.2);
    QCOMPARE_GT(cv::mean(valid(cv::Rect(85, 55, 20, 25)))[0], 0.95);
  }

  void a_face_is_tracked_behind_a_mask() {
    const FaceTrack clear = tracks_in(head_behind({}, 10)).at(0);
    for (const cv::Rect box : {cv::Rect(40, 70, 72, 60), cv::Rect(60, 130, 104, 60)}) {
      const std::vector<FaceTrack> tracks = tracks_in(head_behind(box, 10));
      QCOMPARE(tracks.size(), 1);
      QCOMPARE(tracks[0].frames(), FrameRange(0, 9));
      QCOMPARE_GT(tracks[0].at(9).hidden, 0.15F);
      QCOMPARE_LT(mean_distance(clear.at(9).points, tracks[0].at(9).points), 0.05);
    }
  }

  void a_face_is_followed_through_a_turn_of_sixty_degrees() {
    const StoredFootage still = head_behind({}, 1);
    const FaceFit front = tracks_in(still).at(0).at(0);
    const MaskedImage texture =
        wholly_known(smooth_fill(shipped_kit().uv.unwrap(*still.frame(0, {}), front.points).texture));
    StoredFootage footage;
    Pose pose = front.coefficients.pose;
    for (int frame = 0; frame <= 12; ++frame) {
      pose.angles[0] = 1.05F * frame / 12;
      const Landmarks points = posed(unposed(front.points, front.coefficients.pose), pose);
      footage.add(wholly_known(over(shipped_kit().uv.render(texture, points, {224, 224}),
                                    cv::Mat3f(224, 224, cv::Vec3f::all(0.3F)))));
    }
    const FaceTrack track = tracks_in(footage).at(0);
    QCOMPARE(track.frames(), FrameRange(0, 12));
    QCOMPARE_GT(track.at(12).coefficients.pose.angles[0], 0.65F);
  }

  void every_face_of_a_group_is_found() {
    StoredFootage footage;
    footage.add(wholly_known(read_picture(testing::sample("multi_face.jpg"))));
    QCOMPARE(tracks_in(footage).size(), 5);
  }

  void corrections_override_the_tracker() {
    const StoredFootage footage = head_behind({}, 3);
    const Landmarks found = tracks_in(footage).at(0).at(1).points;
    const cv::Point2f wanted = flat(found[landmark::lower_lip_inner]) + cv::Point2f(0, 9);
    const FaceCorrection moved{FaceCorrection::Kind::move_landmark, 1, bounds_of(found),
                               landmark::lower_lip_inner, wanted};
    QCOMPARE_LT(cv::norm(flat(tracks_in(footage, {moved}).at(0).at(1).points[moved.landmark]) - wanted),
                0.01);
    QVERIFY(tracks_in(footage, {{FaceCorrection::Kind::remove_face, 2, bounds_of(found)}}).empty());
  }

  void an_eye_that_is_never_seen_is_taught_where_the_fit_has_it() {
    const MaskedImage truth = wholly_known(talking_head()[0]);
    Landmarker landmarker(shipped_kit().landmark_files);
    FaceNotes face{.fit = {.points = main_face(landmarker, StoredFrame(truth)).value()}};
    const cv::Point2f eye = flat(face.fit.points[159]);
    for (cv::Point3f& point : face.fit.points) point.x += 4;
    const cv::Rect box(cv::Point(eye) - cv::Point(30, 24), cv::Size(64, 56));
    HoleEvidence evidence{windows_around(cv::Mat1b(box.size(), 255), box, truth.size()).at(0)};
    evidence.faces.push_back({&face});
    evidence.borrowed.fusion.picture = MaskedImage::zeros(evidence.window.size);

    const MaskedImage taught = fitted_truth(shipped_kit(), landmarker, evidence, truth);
    const cv::Rect around(cv::Point(eye) - cv::Point(8, 4), cv::Size(20, 12));
    const auto mismatch = [&](int shift) {
      return cv::norm(taught(around + cv::Point(shift, 0)), truth(around));
    };
    QCOMPARE_LT(mismatch(4), 0.4 * mismatch(0));
    cv::Mat1b outside(truth.size(), 255);
    outside(box) = 0;
    QCOMPARE_LT(cv::norm(taught, truth, cv::NORM_INF, outside), 1e-5);

    evidence.borrowed.fusion.picture.setTo(1);
    QCOMPARE(cv::norm(fitted_truth(shipped_kit(), landmarker, evidence, truth), truth), 0.0);
  }

  void a_model_and_a_pack_are_learned_from_a_folder() {
    const testing::Folder folder;
    for (int index = 0; index < 8; ++index)
      write_png(folder / ("set-one-" + std::to_string(index) + ".png"), talking_head()[5 * index]);
    const std::vector<TrainingFile> files = training_files({folder.path()});
    Landmarker landmarker(shipped_kit().landmark_files);
    write_face_model(folder / "model", learn_face_model(files, {}, landmarker, {}));
    const FaceModel model = read_face_model(folder / "model");
    QCOMPARE(model.chart.mirror[landmark::left_eye_outer], landmark::right_eye_outer);
    const Landmarks points = main_face(landmarker, StoredFrame(wholly_known(talking_head()[12]))).value();
    QCOMPARE_LT(fit_shape(model, {points}, {}, true).error, 0.015F);

    build_pack(shipped_kit(), files, {.output = folder / "pack", .examples = 6}, {});
    nn::PackReader pack(folder / "pack");
    QCOMPARE(pack.entries().size(), 6);
    QCOMPARE(pack.read(pack.entries()[5]).tensors.at(nn::window::truth).shape,
             (std::vector<std::int64_t>{96, 96, 4}));
  }
};

const bool registered = testing::add_test<FaceTest>();

}  // namespace
}  // namespace revisage

#include "face_test.moc"
