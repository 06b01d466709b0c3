#include "core/pipeline/overlay_stage.h"

#include <QTest>

#include "core/base/atomic_file.h"
#include "core/mask/mask_sequences.h"
#include "core/pipeline/overlay_search.h"
#include "core/pipeline/overlay_trial.h"
#include "core/watermark/pixel_tools.h"
#include "tests/support/test_registry.h"
#include "tests/watermark/scenes.h"

namespace revisage {
namespace {

using namespace testing;
using Treatment = OverlayVerdict::Treatment;
constexpr int frames = 24;
const OverlayDesign mark{.width = 0.5F};

cv::Mat3f pan(int frame) {
  return landscape(frame, 5);
}

const std::vector<std::pair<FrameRange, std::string>> captions{{{2, 9}, "First of all, this"},
                                                               {{10, 17}, "and then that!"}};

OverlayDesign caption_design(const std::string& text) {
  return {.text = text,
          .opacity = 1,
          .finish = OverlayDesign::Finish::outline,
          .centre = {0.5F, 0.8F},
          .width = 0.04F * text.size()};
}

cv::Mat3f captioned_pan(int frame) {
  for (const auto& [span, text] : captions) {
    if (span.contains(frame)) return with_overlay(pan, caption_design(text), frames)(frame);
  }
  return pan(frame);
}

/// The most coverage of a caption that a mask leaves out.
double left_out(const Mask& mask, const std::string& text) {
  const DrawnOverlay drawn(caption_design(text), scene_size, frames);
  return cv::norm(drawn.coverage(), cv::NORM_INF, ~mask.within(drawn.box(0)));
}

RemovalJob job_for(std::shared_ptr<const Video> video, const OverlayDesign& design) {
  return {.video = std::move(video),
          .layers = {{.masks = boxes_of(DrawnOverlay(design, scene_size, frames), frames)}}};
}

double psnr_after(const OverlayStage& stage, const RemovalJob& job, int frame, const cv::Mat3f& truth) {
  const VideoFrame source = VideoReader(job.video).read(frame);
  const cv::Rect box = job.layers[0].masks->at(frame).bounds;
  return cv::PSNR(source.patched(stage.apply(frame, source, {}).unblended).colour(box), truth(box), 1);
}

}  // namespace

class OverlayStageTest : public QObject {
  Q_OBJECT

  Folder folder_;
  std::shared_ptr<const Video> marked_;
  std::shared_ptr<const Video> captioned_;
  std::shared_ptr<const Video> clean_;

 private Q_SLOTS:
  void initTestCase() {
    marked_ = filmed(folder_ / "marked.mp4", with_overlay(pan, mark, frames), frames);
    captioned_ = filmed(folder_ / "captioned.mp4", captioned_pan, frames);
    clean_ = filmed(folder_ / "clean.mp4", pan, frames);
  }

  void unblends_and_gives_the_same_from_the_cache() {
    const RemovalJob job = job_for(marked_, mark);
    const Resources resources{.cache_folder = folder_ / "cache"};
    const VideoFrame source = VideoReader(marked_).read(7);
    const OverlayStage first(job, resources);
    QVERIFY(!first.is_analysed(7));
    const OverlayRemoval removal = first.apply(7, source, {});
    QVERIFY(removal.holes.at(0).empty());
    QCOMPARE_GT(psnr_after(first, job, 7, pan(7)), 34);
    QCOMPARE(first.verdict(0, 7, source, {}).treatment, Treatment::unblended);

    const OverlayStage second(job, resources);
    QVERIFY(second.is_analysed(20));
    QCOMPARE(second.fingerprint(7), first.fingerprint(7));
    QVERIFY(source.patched(second.apply(7, source, {}).unblended)
                .has_same_samples(source.patched(removal.unblended)));
  }

  void leaves_exact_layers_scenery_and_protected_pixels_alone() {
    RemovalJob exact = job_for(marked_, mark);
    exact.layers[0].exact = true;
    for (const RemovalJob& job : {exact, job_for(clean_, mark)}) {
      const OverlayRemoval removal = OverlayStage(job, {}).apply(3, VideoReader(job.video).read(3), {});
      QVERIFY(removal.unblended.empty());
      QCOMPARE(removal.holes.at(0).fingerprint(), job.layers[0].masks->at(3).fingerprint());
    }
    RemovalJob guarded = job_for(marked_, mark);
    const Mask left = Mask::from_box({0, 0, 160, 180});
    guarded.protected_pixels = constant_masks(left);
    const Patch patch = OverlayStage(guarded, {}).apply(3, VideoReader(marked_).read(3), {}).unblended.at(0);
    QCOMPARE(cv::norm(patch.opacity, cv::NORM_INF, left.within(patch.area)), 0);
    QCOMPARE(cv::norm(patch.opacity, cv::NORM_INF), 1);
  }

  void a_saved_matte_serves_another_video_in_another_place() {
    const std::filesystem::path path = folder_ / "mark.matte";
    OverlayStage(job_for(marked_, mark), {.cache_folder = folder_ / "cache"}).save_matte(0, 3, path, {});
    const OverlayDesign moved{.centre = {0.4F, 0.3F}, .width = mark.width};
    const Scene still = [](int /*frame*/) { return landscape(0, 0, 5); };
    RemovalJob job = job_for(filmed(folder_ / "other.mp4", with_overlay(still, moved, frames), 2), moved);
    job.layers[0].masks =
        constant_masks(Mask::from_box(expanded(job.layers[0].masks->at(0).bounds + cv::Point(3, 2), 5)));
    job.layers[0].matte = path;
    QCOMPARE_GT(psnr_after(OverlayStage(job, {}), job, 1, still(1)), 34);

    job.video = clean_;
    QCOMPARE(OverlayStage(job, {}).verdict(0, 1, VideoReader(clean_).read(1), {}).treatment,
             Treatment::as_painted);

    const std::string bytes = read_file(path);
    write_file(path, bytes.substr(0, bytes.size() / 2));
    try {
      OverlayStage(job, {}).analyse({0, 1}, {});
      QFAIL("A damaged matte was accepted");
    } catch (const Error& error) {
      QVERIFY(QString(error.what()).startsWith(text_of(path)));
    }
  }

  void one_box_over_changing_captions_shrinks_to_each() {
    const Mask box = Mask::from_box({10, 115, 300, 60});
    const OverlayStage stage({.video = captioned_, .layers = {{.masks = constant_masks(box)}}}, {});
    VideoReader reader(captioned_);
    const auto hole_in = [&](int frame) { return stage.apply(frame, reader.read(frame), {}).holes.at(0); };
    for (const auto& [span, text] : captions) {
      for (const int frame : {span.first, span.last}) {
        QCOMPARE_LT(left_out(hole_in(frame), text), 0.25);
        QCOMPARE_LT(hole_in(frame).area(), box.area() / 3);
      }
    }
    QVERIFY(hole_in(0).empty() && hole_in(20).empty());
  }

  void an_opaque_logo_that_strays_in_a_frame_is_not_left_there() {
    const OverlayDesign logo{.opacity = 1, .width = 0.3F};
    const Scene resting = with_overlay(pan, logo, frames);
    const Scene strayed = with_overlay(pan, {.opacity = 1, .centre = {0.52F, 0.54F}, .width = 0.3F}, frames);
    // Frame 0 is not among the samples of a clip this long.
    const auto video = filmed(
        folder_ / "stray.mp4", [&](int frame) { return frame == 0 ? strayed(0) : resting(frame); }, 70);
    const Mask box = Mask::from_box(DrawnOverlay(logo, scene_size, frames).box(0));
    const OverlayStage stage({.video = video, .layers = {{.masks = constant_masks(box)}}}, {});
    VideoReader reader(video);
    QCOMPARE(stage.apply(0, reader.read(0), {}).holes.at(0).area(), box.area());
    QCOMPARE_LT(stage.apply(1, reader.read(1), {}).holes.at(0).area(), box.area() / 2);
  }

  void an_edit_changes_the_fingerprints_of_the_frames_that_share_its_matte() {
    RemovalJob job = job_for(marked_, mark);
    const std::uint64_t before = OverlayStage(job, {}).fingerprint(2);
    job.layers[0].masks = limited_masks(job.layers[0].masks, {0, 15});
    QVERIFY(OverlayStage(job, {}).fingerprint(2) != before);
  }

  void proposes_a_logo() {
    const std::vector<OverlayProposal> proposals = find_overlays(marked_, {});
    QCOMPARE(proposals.size(), 1);
    QCOMPARE(proposals[0].kind, OverlayProposal::Kind::logo);
    QVERIFY(!proposals[0].thumbnail.empty());
    const DrawnOverlay drawn(mark, scene_size, frames);
    const Mask& mask = proposals[0].holds.at(0).mask;
    QCOMPARE(cv::norm(drawn.coverage(), cv::NORM_INF, ~mask.within(drawn.box(0))), 0);
    QCOMPARE_LT(mask.area(), drawn.box(0).area());
  }

  void proposes_each_caption_with_its_span() {
    const std::vector<OverlayProposal> proposals = find_overlays(captioned_, {});
    QCOMPARE(proposals.size(), 1);
    QCOMPARE(proposals[0].holds.size(), captions.size());
    for (std::size_t index = 0; index < captions.size(); ++index) {
      QVERIFY(proposals[0].holds[index].frames == captions[index].first);
      QCOMPARE(left_out(proposals[0].holds[index].mask, captions[index].second), 0);
    }
  }

  void proposes_nothing_for_a_clean_video_or_a_sign_in_a_still_scene() {
    QVERIFY(find_overlays(clean_, {}).empty());
    const Scene sign = with_overlay([](int /*frame*/) { return pan(0); }, {.opacity = 1}, frames);
    QVERIFY(find_overlays(filmed(folder_ / "sign.mp4", sign, 8), {}).empty());
  }

  void finds_and_unblends_a_mark_that_hops_or_drifts() {
    for (const auto motion : {OverlayDesign::Motion::hop, OverlayDesign::Motion::drift}) {
      const OverlayDesign design{.motion = motion, .width = 0.4F};
      const Scene marked = with_overlay(pan, design, frames);
      const auto video = filmed(
          folder_ / (motion == OverlayDesign::Motion::hop ? "hop.mp4" : "drift.mp4"),
          [&](int frame) { return frame < frames - 2 ? marked(frame) : pan(frame); }, frames);
      const DrawnOverlay drawn(design, scene_size, frames);
      int found = 0;
      for (const HeldMask& hold : find_elsewhere(video, 2, Mask::from_box(drawn.box(2)), {})) {
        QCOMPARE(hold.frames.first, found);
        for (; found <= hold.frames.last; ++found) QVERIFY(hold.mask.bounds == drawn.box(found));
      }
      QCOMPARE(found, frames - 2);
      const RemovalJob job = job_for(video, design);
      QCOMPARE_GT(psnr_after(OverlayStage(job, {}), job, 13, pan(13)), 33);
    }
  }
};

const bool registered = add_test<OverlayStageTest>();

}  // namespace revisage

#include "overlay_stage_test.moc"
