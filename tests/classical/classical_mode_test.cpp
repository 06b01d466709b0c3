#include <QTest>

#include "core/base/atomic_file.h"
#include "core/classical/dictionary.h"
#include "core/mask/mask_sequences.h"
#include "core/pipeline/classical_dictionary.h"
#include "core/pipeline/remover.h"
#include "tests/support/clips.h"
#include "tests/support/test_registry.h"

namespace revisage {
namespace {

using namespace testing;
const cv::Rect eye(375, 105, 60, 45);

std::shared_ptr<const Video> excerpt(const std::filesystem::path& path, int frames) {
  ffmpeg({"-i", text_of(data_folder() / "samples/WolfgangLanger_Pexels.mp4"), "-an", "-frames:v",
          QString::number(frames), "-q:v", "2", text_of(path)});
  return Video::open(path);
}

RemovalJob job_for(std::shared_ptr<const Video> video) {
  return {
      .video = std::move(video),
      .layers = {{.masks = constant_masks(Mask::from_box(eye)), .method = Method::classical, .exact = true}}};
}

double psnr_of(const std::vector<Patch>& patches, const VideoFrame& source) {
  return cv::PSNR(source.patched(patches).colour(eye), source.colour(eye), 1);
}

}  // namespace

class ClassicalModeTest : public QObject {
  Q_OBJECT

  Folder folder_;
  Resources resources_{.data_folder = data_folder(), .cache_folder = folder_ / "cache"};

 private Q_SLOTS:
  void a_still_gets_its_eye_back_and_every_step_is_shown() {
    const RemovalJob job = job_for(excerpt(folder_ / "still.jpg", 1));
    const VideoFrame source = VideoReader(job.video).read(0);
    const Remover remover(job, resources_);
    const Inspection inspection = remover.inspect(0, source, {});
    QCOMPARE_GT(psnr_of(inspection.patches, source),
                psnr_of(remover.render_provisional(0, source, {}), source) + 2);
    QStringList names;
    for (const NamedPicture& picture : inspection.others)
      names << QString::fromStdString(picture.name).remove("face-1-");
    QCOMPARE(names, words("triangles warped low-rank error fill-order nearest-atoms result"));
  }

  void a_frame_does_not_depend_on_those_rendered_before_and_is_close_to_the_next() {
    const RemovalJob job = job_for(excerpt(folder_ / "clip.mkv", 10));
    VideoReader reader(job.video);
    const auto rendered = [&](const Remover& remover, int frame) {
      const VideoFrame source = reader.read(frame);
      return source.patched(remover.render(frame, source, {}));
    };
    const Remover in_order(job, resources_);
    const VideoFrame seventh = rendered(in_order, 7);
    const VideoFrame eighth = rendered(in_order, 8);
    QVERIFY(rendered(Remover(job, resources_), 8).has_same_samples(eighth));
    QCOMPARE_GT(cv::PSNR(seventh.colour(eye), eighth.colour(eye), 1), 30);
  }

  void a_dictionary_is_built_from_photos_and_replaces_the_shipped_one() {
    const Folder photos;
    ffmpeg({"-i", text_of(data_folder() / "samples/WolfgangLanger_Pexels.mp4"), "-frames:v", "4",
            text_of(photos / "%d.png")});
    write_file(photos / "broken.jpg", "not a picture");
    const DictionaryReport report =
        build_dictionary({photos.path(), folder_ / dictionary_file_name}, resources_, {});
    QCOMPARE(report.photos_used, 4);
    QCOMPARE(report.skipped.size(), 1);
    QCOMPARE(report.skipped[0].path, photos / "broken.jpg");
    Resources own = resources_;
    own.model_folder = folder_.path();
    QCOMPARE(load_dictionary(own, FrontalView::paper())->count(), 8);

    std::filesystem::remove(photos / "1.png");
    QVERIFY_THROWS_EXCEPTION(Error, build_dictionary({photos.path(), folder_ / "few"}, resources_, {}));
    QVERIFY(!std::filesystem::exists(folder_ / "few"));
  }
};

const bool registered = add_test<ClassicalModeTest>();

}  // namespace revisage

#include "classical_mode_test.moc"
