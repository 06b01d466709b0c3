#include "core/pipeline/remover.h"

#include <QTest>
#include <algorithm>
#include <numeric>
#include <random>

#include <opencv2/imgproc.hpp>

#include "core/base/atomic_file.h"
#include "core/image/image_file.h"
#include "core/image/scores.h"
#include "core/mask/mask_sequences.h"
#include "tests/pipeline/faces.h"
#include "tests/support/test_registry.h"

namespace revisage {
namespace {

using Pictures = std::vector<cv::Mat3b>;

/// Boxes that each hold for some frames.
using Boxes = std::vector<std::pair<FrameRange, cv::Rect>>;

Pictures panning_scene(int frames, std::uint64_t seed) {
  cv::Mat3b blobs(24, 60);
  cv::RNG(seed).fill(blobs, cv::RNG::UNIFORM, 30, 220);
  cv::Mat3b scene;
  cv::resize(blobs, scene, {}, 6, 6, cv::INTER_CUBIC);
  Pictures pictures;
  for (int frame = 0; frame < frames; ++frame)
    pictures.push_back(scene(cv::Rect(3 * frame, 10, 160, 120)).clone());
  return pictures;
}

cv::Mat3f unit(const cv::Mat3b& picture) {
  return colour_of(wholly_known(picture));
}

class RemoverTest : public QObject {
  Q_OBJECT

  testing::Folder folder_;
  int clips_ = 0;

  RemovalJob job_for(const Pictures& truth, const Boxes& boxes, const cv::Scalar& paint = {255, 0, 255}) {
    const auto draw = [&](int frame) {
      cv::Mat3b picture = truth[frame].clone();
      for (const auto& [frames, box] : boxes) {
        if (frames.contains(frame)) picture(box).setTo(paint);
      }
      return picture;
    };
    const cv::Size size = truth[0].size();
    std::vector<SharedMasks> parts;
    for (const auto& [frames, box] : boxes)
      parts.push_back(limited_masks(box_masks({&box, 1}, size), frames));
    const testing::Clip clip{
        .size = size, .frames = static_cast<int>(truth.size()), .draw = draw, .options = testing::exact_rgb};
    return {.video = Video::open(testing::write_clip(folder_ / (std::to_string(clips_++) + ".mkv"), clip)),
            .layers = {{.masks = united_masks(parts), .exact = true}}};
  }

  static cv::Mat3f result_of(const RemovalJob& job, const Remover& remover, int frame) {
    const VideoFrame source = VideoReader(job.video).read(frame);
    return source.patched(remover.render(frame, source, {})).colour({{}, source.size()});
  }

  static cv::Mat3f result_of(const RemovalJob& job, int frame) {
    return result_of(job, Remover(job, testing::shipped_resources()), frame);
  }

  static double psnr_of(const RemovalJob& job, const Pictures& truth, int frame) {
    return score(result_of(job, frame), unit(truth[frame]),
                 job.layers[0].masks->at(frame).within({{}, truth[0].size()}))
        .psnr;
  }

  static Inspection inspection_of(const RemovalJob& job, int frame) {
    return Remover(job, testing::shipped_resources()).inspect(frame, VideoReader(job.video).read(frame), {});
  }

 private Q_SLOTS:
  void frames_in_random_order_equal_those_in_sequence() {
    RemovalJob job =
        job_for(testing::talking_head(), {{{0, 24}, {60, 70, 50, 40}}, {{25, 39}, {100, 130, 60, 36}}});
    Resources resources = testing::shipped_resources();
    resources.cache_folder = folder_ / "cache";
    std::vector<cv::Mat3f> in_sequence;
    in_sequence.reserve(40);
    const Remover first(job, resources);
    for (int frame = 0; frame < 40; ++frame) in_sequence.push_back(result_of(job, first, frame));

    std::vector<int> order(40);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::mt19937(1));
    order.resize(8);
    order.insert(order.begin(), {39, 30});  // The second chunk first, then the fade between the two.
    for (const Resources& used : {testing::shipped_resources(), resources}) {
      job.video = Video::open(job.video->path());
      const Remover second(job, used);
      QCOMPARE(second.is_analysed(39), !used.cache_folder.empty());
      for (const int frame : order)
        QCOMPARE(cv::norm(result_of(job, second, frame), in_sequence[frame], cv::NORM_INF), 0.0);
    }
  }

  void an_eye_that_other_frames_show_is_borrowed() {
    const Pictures truth(testing::talking_head().begin(), testing::talking_head().begin() + 12);
    const cv::Rect eye(56, 72, 52, 36);
    const RemovalJob job = job_for(truth, {{{4, 7}, eye}});
    QCOMPARE_GT(psnr_of(job, truth, 5), 30);
    const Inspection inspection = inspection_of(job, 5);
    const cv::Mat1b sources = inspection.patches.at(0).source;
    QCOMPARE_GT(cv::countNonZero(sources == static_cast<int>(PixelSource::borrowed)), eye.area() * 8 / 10);
    QCOMPARE(cv::countNonZero(sources), eye.area());
    QVERIFY(std::ranges::none_of(inspection.references,
                                 [](int frame) { return FrameRange{4, 7}.contains(frame); }));
    QCOMPARE(inspection.faces.at(0).uv.size(), 7);
    QVERIFY(!inspection.faces[0].attention.references.empty());
  }

  void an_eye_that_no_frame_shows_is_filled_whatever_lay_over_it() {
    const Pictures truth(testing::talking_head().begin(), testing::talking_head().begin() + 3);
    const Boxes eye{{{0, 2}, {56, 72, 52, 36}}};
    const RemovalJob job = job_for(truth, eye);
    const cv::Mat1b hole = job.layers[0].masks->at(1).within({0, 0, 224, 224});
    // What the fill adds to plain skin must be the eye and the brow that were there.
    const cv::Mat3f skin = smooth_fill(masked(unit(truth[1]), hole));
    const cv::Mat added = result_of(job, 1) - skin;
    const cv::Mat wanted = unit(truth[1]) - skin;
    QCOMPARE_GT(added.dot(wanted) / (cv::norm(added) * cv::norm(wanted)), 0.4);
    QCOMPARE(cv::norm(result_of(job, 1), result_of(job_for(truth, eye, {0, 255, 0}), 1), cv::NORM_INF), 0.0);
    QCOMPARE_LT(cv::norm(result_of(job, 1), unit(truth[1]), cv::NORM_INF, ~hole), 1e-6);
  }

  void a_hidden_eye_looks_where_its_twin_does() {
    cv::Mat3b picture = testing::talking_head()[0].clone();
    Landmarker landmarker(testing::shipped_kit().landmark_files);
    const Landmarks face = main_face(landmarker, StoredFrame(wholly_known(picture))).value();
    const cv::Point hidden(flat(face[159] + face[145]) / 2);
    const cv::Point twin(flat(face[386] + face[374]) / 2);
    cv::circle(picture, twin + cv::Point(4, 0), 2, {0, 255, 0}, cv::FILLED);
    const cv::Rect box(hidden - cv::Point(26, 22), cv::Size(52, 40));
    const cv::Mat3f result = result_of(job_for({picture, picture}, {{{0, 1}, box}}), 1);
    const cv::Moments green = cv::moments(map_pixels(
        [](const cv::Vec3f& colour) -> uchar { return colour[1] > colour[0] + 0.4F; }, result(box)));
    QCOMPARE_GT(green.m00, 6);
    QCOMPARE_LT(std::abs(box.x + green.m10 / green.m00 - (hidden.x + 4)), 3.5);
  }

  void a_mark_that_outlasts_its_layer_is_not_borrowed_back() {
    const Pictures truth(9, cv::Mat3b(64, 96, cv::Vec3b(90, 120, 60)));
    RemovalJob job = job_for(truth, {{{0, 8}, {30, 20, 24, 20}}});
    job.layers[0].masks = limited_masks(job.layers[0].masks, {3, 5});
    for (const int frame : {3, 5}) QCOMPARE_GT(psnr_of(job, truth, frame), 30);
  }

  void a_pan_uncovers_the_background() {
    const Pictures truth = panning_scene(30, 1);
    QCOMPARE_GT(psnr_of(job_for(truth, {{{0, 29}, {60, 45, 40, 30}}}), truth, 14), 30);
  }

  void a_change_of_light_on_a_plain_wall_does_not_bend_a_hidden_edge() {
    Pictures truth;
    for (int frame = 0; frame < 8; ++frame) {
      cv::Mat3b picture(120, 240);
      picture.forEach([&](cv::Vec3b& pixel, const int* at) {
        const double light = 14 * std::sin((at[0] + 2.0 * frame) / 14) * std::sin(at[1] / 40.0);
        pixel = cv::Vec3b::all(cv::saturate_cast<uchar>((at[0] < 60 ? 110 : 190) + light));
      });
      truth.push_back(picture);
    }
    QCOMPARE_GT(psnr_of(job_for(truth, {{{2, 7}, {20, 48, 200, 24}}}), truth, 5), 36);
  }

  void a_caption_band_under_a_moving_picture_stays_plain() {
    Pictures truth;
    for (int frame = 0; frame < 10; ++frame) {
      truth.push_back(testing::talking_head()[4 * frame].clone());
      truth.back().rowRange(186, 190).setTo(255);
      truth.back().rowRange(190, 224).setTo(30);
    }
    const RemovalJob job = job_for(truth, {{{0, 4}, {40, 198, 110, 20}}, {{5, 9}, {80, 198, 110, 20}}});
    for (const int frame : {2, 7}) QCOMPARE_GT(psnr_of(job, truth, frame), 45);
  }

  void nothing_is_borrowed_across_a_cut_unless_the_scene_returns() {
    const cv::Mat3b room = panning_scene(1, 1)[0];
    Pictures truth(18, room);
    std::fill_n(truth.begin() + 6, 6, panning_scene(1, 2)[0]);
    const RemovalJob job = job_for(truth, {{{6, 17}, {60, 45, 40, 30}}});
    QVERIFY(inspection_of(job, 7).references.empty());
    QCOMPARE_GT(psnr_of(job, truth, 14), 32);
    const Remover remover(job, testing::shipped_resources());
    remover.analyse({0, 17}, {});
    QCOMPARE(remover.shot_cuts({0, 17}), (std::vector{6, 12}));
  }

  void plates_exclusions_and_protection_are_obeyed() {
    const Pictures truth(5, panning_scene(1, 3)[0]);
    const cv::Rect box(60, 45, 40, 30);
    RemovalJob job = job_for(truth, {{{1, 4}, box}});
    job.layers[0].excluded_references = {0};
    QCOMPARE_LT(psnr_of(job, truth, 2), 25);
    write_png(folder_ / "plate.png", truth[0]);
    job.layers[0].plates = {{2, folder_ / "plate.png"}};
    for (const int frame : {2, 4}) QCOMPARE_GT(psnr_of(job, truth, frame), 32);

    const cv::Rect hand(50, 40, 25, 50);
    job.protected_pixels = box_masks({&hand, 1}, truth[0].size());
    QCOMPARE(cv::norm(result_of(job, 2)(hand), VideoReader(job.video).read(2).colour(hand), cv::NORM_INF),
             0.0);
  }

  void holes_of_any_size_and_place_are_filled() {
    cv::RNG random(5);
    for (const cv::Size size : {cv::Size(2, 2), cv::Size(9, 70), cv::Size(97, 33)}) {
      const Pictures truth(2, cv::Mat3b(size, cv::Vec3b(90, 120, 60)));
      const cv::Point corner(random.uniform(0, size.width), random.uniform(1, size.height));
      QCOMPARE_GT(psnr_of(job_for(truth, {{{0, 1}, {corner, cv::Point(size)}}}), truth, 1), 30);
      QVERIFY(cv::checkRange(result_of(job_for(truth, {{{0, 1}, {{}, size}}}), 0)));
    }
  }

  void the_best_quality_adapts_the_networks() {
    const Pictures truth(testing::talking_head().begin(), testing::talking_head().begin() + 2);
    RemovalJob job = job_for(truth, {{{0, 1}, {56, 72, 52, 36}}});
    const double standard = psnr_of(job, truth, 1);
    job.quality = Quality::best;
    const double best = psnr_of(job, truth, 1);
    QVERIFY(best != standard && best > standard - 1);
  }

  void damaged_weights_are_an_error() {
    Resources resources = testing::shipped_resources();
    std::string bytes = read_file(model_path(resources, inpainter_file_name));
    bytes.back() ^= 1;
    resources.model_folder = folder_.path();
    write_file(folder_ / inpainter_file_name, bytes);
    const RemovalJob job = job_for(panning_scene(2, 1), {{{0, 1}, {60, 45, 40, 30}}});
    QVERIFY_THROWS_EXCEPTION(Error, result_of(job, Remover(job, resources), 0));
  }
};

const bool registered = testing::add_test<RemoverTest>();

}  // namespace
}  // namespace revisage

#include "remover_test.moc"
