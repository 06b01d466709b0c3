
#include <QTest>

#include <opencv2/imgproc.hpp>

#include "core/base/atomic_file.h"
#include "core/classical/atoms.h"
#include "core/classical/exemplar_lle.h"
#include "core/classical/face_completion.h"
#include "core/classical/paper_table.h"
#include "core/image/image_file.h"
#include "tests/support/clips.h"
#include "tests/support/test_registry.h"

namespace revisage {
namespace {

using namespace testing;
constexpr FrontalView paper = FrontalView::paper();

cv::Mat3f as_colour(const cv::Mat& picture) {
  cv::Mat3f colour;
  picture.convertTo(colour, CV_32F, 1.0 / 255);
  return colour;
}

cv::Mat1b box_in(cv::Size size, cv::Rect box) {
  cv::Mat1b hole = cv::Mat1b::zeros(size);
  hole(box) = 255;
  return hole;
}

}  // namespace

class ClassicalTest : public QObject {
  Q_OBJECT

  std::optional<Dictionary> dictionary_;
  std::optional<Landmarker> landmarker_;
  cv::Mat3b photo_;
  KeyPoints points_;
  cv::Mat3f frontal_;

 private Q_SLOTS:
  void initTestCase() {
    dictionary_ = Dictionary::read(data_folder() / "models/face-dictionary.safetensors", paper);
    landmarker_.emplace(LandmarkFiles{data_folder() / "models/face_detection_short_range.tflite",
                                      data_folder() / "models/face_landmark.tflite"});
    const Folder folder;
    ffmpeg({"-i", text_of(data_folder() / "samples/WolfgangLanger_Pexels.mp4"), "-frames:v", "1",
            text_of(folder / "face.png")});
    photo_ = read_picture(folder / "face.png");
    points_ = key_points_of(
        main_face(*landmarker_, StoredFrame(masked(as_colour(photo_), cv::Mat1b::zeros(photo_.size()))))
            .value());
    frontal_ = as_colour(in_view(align_face(*landmarker_, photo_).picture, paper));
  }

  void the_shipped_dictionary_is_large_enough_and_small_enough() {
    QCOMPARE_GE(dictionary_->count(), 2000);
    QCOMPARE_LE(std::filesystem::file_size(data_folder() / "models/face-dictionary.safetensors"), 15'000'000);
  }

  void the_warp_round_trips_and_puts_the_eyes_40_pixels_apart() {
    cv::RNG random(1);
    for (int trial = 0; trial < 10; ++trial) {
      KeyPoints points = points_;
      for (cv::Point2f& point : points)
        point += cv::Point2f(random.uniform(-2.F, 2.F), random.uniform(-2.F, 2.F));
      const FaceWarp warp(points, paper);
      const cv::Mat2f there = warp.places_in_picture();
      const cv::Mat2f back = warped(warp.places_in_view({}, photo_.size()), there);
      QCOMPARE_LT(cv::norm(back, positions_of({}, paper.size()), cv::NORM_INF), 0.2);
      QCOMPARE_LT(cv::norm(cv::Point2f(there(15, 13)) - points[7]), 0.01);
      QCOMPARE_LT(cv::norm(cv::Point2f(there(15, 53)) - points[10]), 0.01);
    }
  }

  void what_the_warp_leaves_empty_is_filled() {
    KeyPoints turned = points_;
    turned[13].x = turned[14].x + 3;  // A wing of the nose goes behind its tip.
    const StoredFrame frame(masked(as_colour(photo_), cv::Mat1b::zeros(photo_.size())));
    const CompletedFace face = complete_face(*dictionary_, frame, turned);
    const cv::Mat1b empty(known_of(face.warped) == 0);
    QCOMPARE_GT(cv::countNonZero(empty), 10);
    QCOMPARE(cv::countNonZero(empty & (face.lle.fill.order == 0)), 0);
    QCOMPARE_LT(cv::norm(cv::mean(face.lle.fill.picture, empty) - cv::mean(frontal_, empty)), 0.15);
  }

  void an_atom_of_the_dictionary_comes_back_as_it_was() {
    const cv::Mat3f atom = as_colour(dictionary_->atom(123));
    const cv::Mat1b hole = box_in(paper.size(), {5, 8, 25, 16});
    QCOMPARE_LT(cv::norm(lle_inpainter(*dictionary_, hole, {})(atom), atom, cv::NORM_INF), 0.02);
  }

  void a_stranger_gets_better_eyes_than_from_diffusion_and_best_from_another_frame() {
    const cv::Mat1b hole = paper_masks().front().hole;
    const double telea = measure(telea_inpainter(hole), hole, {frontal_}, {}).psnr_in_hole;
    const double lle = measure(lle_inpainter(*dictionary_, hole, {}), hole, {frontal_}, {}).psnr_in_hole;
    QCOMPARE_GT(lle, telea + 2);
    const std::vector<MaskedImage> own{masked(cv::Mat3f(frontal_ * 0.98), cv::Mat1b::zeros(paper.size()))};
    const auto with_own = [&](const cv::Mat3f& face) {
      return fill_frontal_face(*dictionary_, masked(face, hole), hole, own).fill.picture;
    };
    QCOMPARE_GT(measure(with_own, hole, {frontal_}, {}).psnr_in_hole, lle + 10);
  }

  void rpca_puts_a_streak_down_to_the_warp() {
    cv::Mat3f streaked = frontal_.clone();
    const cv::Rect streak(8, 35, 14, 2);
    streaked(streak) += cv::Scalar::all(0.4);
    const cv::Mat1f error =
        warping_error(*dictionary_, masked(streaked, box_in(paper.size(), {40, 40, 20, 20})));
    QCOMPARE_GT(cv::mean(error(streak))[0], 0.25);
    QCOMPARE_LT(cv::norm(error, cv::NORM_L1, ~box_in(paper.size(), streak)) / paper.size().area(), 0.01);
  }

  void an_edge_that_runs_into_the_hole_is_filled_first_and_carried_across() {
    cv::Mat3f picture(60, 80, cv::Vec3f::all(0.2F));
    picture.rowRange(30, 60) = cv::Vec3f::all(0.8F);
    const cv::Mat1b hole = box_in(picture.size(), {28, 14, 24, 32});
    const auto truth = [&](const cv::Mat3f& /*so_far*/, const cv::Mat1b& /*known*/, cv::Rect patch) {
      return picture(patch);
    };
    const PatchFill fill = fill_by_patches(picture, ~hole, hole, 9, truth);
    QVERIFY(fill.order(30, 28) == 1 || fill.order(30, 51) == 1);
    QCOMPARE(cv::countNonZero(fill.order), cv::countNonZero(hole));
    QCOMPARE_LT(cv::norm(fill_by_exemplar_lle(masked(picture, hole), hole), picture, cv::NORM_INF), 0.05);
  }

  void exemplar_lle_copes_with_any_hole() {
    cv::RNG random(2);
    for (int trial = 0; trial < 30; ++trial) {
      cv::Mat3f picture(random.uniform(1, 40), random.uniform(1, 40));
      random.fill(picture, cv::RNG::UNIFORM, 0, 1);
      const cv::Rect box(random.uniform(-9, 20), random.uniform(-9, 20), 20, 20);
      const cv::Mat1b hole = box_in(picture.size(), box & cv::Rect({}, picture.size()));
      const cv::Mat3f fill = fill_by_exemplar_lle(masked(picture, hole), hole);
      QVERIFY(cv::checkRange(fill));
      QCOMPARE_LT(cv::norm(fill, picture, cv::NORM_INF, ~hole), 1e-5);
    }
  }

  void photos_without_a_face_or_with_glasses_are_skipped() {
    QCOMPARE(align_face(*landmarker_, drifting_waves({200, 200}, 0)).flaw, "no face");
    cv::Mat3b bespectacled = photo_.clone();
    cv::line(bespectacled, points_[6], points_[11], {10, 10, 10}, 2);
    QVERIFY(align_face(*landmarker_, bespectacled).flaw.starts_with("glasses"));
  }

  void a_blend_is_of_different_people() {
    std::vector<PersonsFace> faces;
    for (int index = 0; index < 6; ++index) {
      cv::Mat3b picture = cv::Mat3b::zeros(FrontalView::large().size());
      picture.row(60 + index / 2) = cv::Vec3b::all(240);
      faces.push_back({picture, std::to_string(index / 2)});
    }
    const std::vector<cv::Mat3b> atoms = blend_atoms(faces, 3, 12);
    QCOMPARE_GE(atoms.size(), 8);
    for (const cv::Mat3b& atom : atoms) QCOMPARE(cv::norm(atom, cv::NORM_INF), 80);
    QVERIFY(blend_atoms(faces, 4, 12).empty());
  }

  void a_dictionary_is_read_back_and_a_damaged_one_is_refused_by_name() {
    const Folder folder;
    std::vector<cv::Mat3b> atoms;
    atoms.reserve(9);
    for (int index = 0; index < 9; ++index)
      atoms.push_back(drifting_waves(FrontalView::large().size(), index));
    const std::filesystem::path path = folder / "own.safetensors";
    Dictionary::write(path, atoms);
    QCOMPARE_GT(cv::PSNR(Dictionary::read(path, FrontalView::large()).atom(8), atoms[8]), 35);

    std::string bytes = read_file(path);
    bytes[bytes.size() / 2] ^= 1;
    write_file(path, bytes);
    try {
      Dictionary::read(path, paper);
      QFAIL("A damaged dictionary was accepted");
    } catch (const Error& error) {
      QVERIFY(QString(error.what()).startsWith(text_of(path)));
    }
  }
};

const bool registered = add_test<ClassicalTest>();

}  // namespace revisage

#include "classical_test.moc"
