#include "core/project/project_file.h"

#include <QJsonDocument>
#include <QTemporaryDir>
#include <QTest>
#include <csignal>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

#include "core/base/atomic_file.h"
#include "core/mask/shapes.h"
#include "core/project/project_job.h"
#include "tests/support/test_registry.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

/// A file of format 1 that uses every key. It must open the same in every later release.
const std::string full_project = R"json({
  "format": "revisage-project", "version": 1,
  "video": {"path": "média/entrevue 1.mp4", "width": 64, "height": 48, "frames": 10},
  "quality": "best", "in_out": [2, 7],
  "face_corrections": [
    {"kind": "add", "frame": 1, "face": [-3, 4, 20, 22]},
    {"kind": "landmark", "frame": 2, "face": [5, 6, 20, 22], "landmark": 33, "position": [10.25, 12.1]}],
  "layers": [
    {"name": "Légende en été", "span": [1, 8], "grow": 1, "feather": 2, "method": "classical", "exact": true,
     "matte": "logo.matte", "pinned": [3], "excluded": [4, 5], "plates": [{"frame": 6, "path": "plate.png"}],
     "keyframes": [{"frame": 2, "motion": "object", "reach": "forward", "mask": "4 5 3 3 CCAEAFA",
                    "forward": {"end": "lost", "masks": ["20 20 5 5"]}}]},
    {"name": "Hand", "role": "protect", "keyframes": [{"frame": 0, "mask": "1 2 3 4"}]},
    {"name": "Off", "visible": false, "keyframes": [{"frame": 0, "mask": "0 0 9 9"}]}]
})json";

std::string replaced(const std::string& text, const char* from, const char* to) {
  return QByteArray::fromStdString(text).replace(from, to).toStdString();
}

}  // namespace

class ProjectFileTest : public QObject {
  Q_OBJECT

  std::unique_ptr<QTemporaryDir> temporary_;
  fs::path folder_;
  fs::path path_;

  Project opened(const std::string& text) const {
    write_file(path_, text);
    return read_project(path_);
  }
  std::string saved(const Project& project) const {
    write_project(path_, project);
    return read_file(path_);
  }
  std::string refusal() const {
    try {
      read_project(path_);
    } catch (const Error& error) {
      return replaced(error.what(), path_.c_str(), "FILE");
    }
    return "accepted";
  }
  std::string refusal(const std::string& text) const {
    write_file(path_, text);
    return refusal();
  }

 private Q_SLOTS:
  void init() {
    temporary_ = std::make_unique<QTemporaryDir>();
    folder_ = fs::canonical(temporary_->path().toStdString());
    path_ = folder_ / "a.revisage";
  }

  void every_setting_reaches_the_job_through_a_save() {
    const Project project = opened(saved(opened(full_project)));
    QCOMPARE(project.video, folder_ / "média/entrevue 1.mp4");
    QCOMPARE(project.in_out, (FrameRange{2, 7}));
    QCOMPARE(project.layers[0].name, "Légende en été");
    QCOMPARE(project.layers[0].keyframes.find(2)->forward_track->end, Track::End::lost);

    const RemovalJob job = job_for(project, nullptr);
    QCOMPARE(job.quality, Quality::best);
    QCOMPARE(job.layers.size(), 1U);
    const RemovalLayer& layer = job.layers[0];
    QVERIFY(layer.method == Method::classical && layer.exact && layer.matte == folder_ / "logo.matte");
    QVERIFY(layer.pinned_references == std::vector{3} && layer.excluded_references == std::vector({4, 5}));
    QVERIFY(layer.plates.at(0).frame == 6 && layer.plates[0].picture == folder_ / "plate.png");
    QVERIFY(layer.masks->at(1).empty() && layer.masks->at(4).empty());
    QVERIFY(layer.masks->at(3).bounds == cv::Rect(17, 17, 11, 11) && layer.masks->feather() == 2);
    QVERIFY(job.protected_pixels->at(9).bounds == cv::Rect(1, 2, 3, 4));
    QVERIFY(job.face_corrections.at(0).face == cv::Rect(-3, 4, 20, 22));
    QVERIFY(job.face_corrections.at(1).landmark == 33);
    QVERIFY(job.face_corrections[1].position == cv::Point2f(10.25F, 12.1F));
  }

  void files_from_other_editors_open_the_same() {
    const std::string expected = saved(opened(full_project));
    const QJsonDocument sorted = QJsonDocument::fromJson(QByteArray::fromStdString(full_project));
    for (const std::string& variant :
         {"\xef\xbb\xbf" + replaced(expected, "\n", "\r\n"), replaced(expected, "  ", "\t"),
          sorted.toJson(QJsonDocument::Compact).toStdString(), replaced(expected, "é", "\\u00e9"),
          replaced(expected, "\"frames\": 10", "\"frames\": 10.0")}) {
      QCOMPARE(saved(opened(variant)), expected);
    }
  }

  void a_project_is_known_by_its_extension_in_any_case() {
    QVERIFY(is_project_path("a.revisage") && is_project_path("A.REVISAGE"));
    QVERIFY(!is_project_path("a.revisage.mp4"));
  }

  void a_moved_folder_keeps_its_media() {
    const Project project = opened(full_project);
    fs::create_directories(folder_ / "old/projects");
    fs::create_directory_symlink(folder_ / "old/projects", folder_ / "link");
    write_project(folder_ / "link/b.revisage", project);
    QCOMPARE(read_project(folder_ / "link/b.revisage").video, project.video);
    fs::rename(folder_ / "old/projects/b.revisage", folder_ / "old/b.revisage");
    QCOMPARE(read_project(folder_ / "old/b.revisage").video, folder_.parent_path() / "média/entrevue 1.mp4");
  }

  void relinking_finds_the_files_that_moved_along() {
    Project project = opened(full_project);
    fs::create_directories(folder_ / "moved/média");
    write_file(folder_ / "moved/plate.png", "picture");
    relink(project, folder_ / "moved/média/renamed.mp4");
    QCOMPARE(project.layers[0].fill.plates[0].picture, folder_ / "moved/plate.png");
    QCOMPARE(project.layers[0].fill.matte, folder_ / "logo.matte");
  }

  void faults_are_named_with_their_place() {
    const auto with = [&](const char* from, const char* to) {
      return refusal(replaced(full_project, from, to));
    };
    QCOMPARE(refusal(""), "FILE: the file is empty");
    QCOMPARE(refusal("[1]"), "FILE: not a Revisage project");
    QCOMPARE(with("\"best\",", "best,"),
             "FILE: not a project, or a damaged one: line 4 is not valid JSON in UTF-8");
    QCOMPARE(with("\"version\": 1", "\"version\": 2, \"new\": 1"),
             "FILE: made by a newer Revisage (format 2; this one reads format 1)");
    QCOMPARE(with("feather", "fether"), "FILE: layers[0] has an unknown key \"fether\"");
    QCOMPARE(with("[1, 8]", "[1, 10]"), "FILE: layers[0].span[1] must be from 0 to 9");
    QCOMPARE(with("classical", "magic"), "FILE: layers[0].method must be one of auto, neural, classical");
    QCOMPARE(
        with("1 2 3 4", "1 2 3 400"),
        "FILE: layers[1].keyframes[0].mask is wrong: the mask's box is empty or reaches outside the picture");
  }

  void excessive_projects_are_neither_read_nor_written() {
    QCOMPARE(refusal(std::string(4'000'000, '[')), "FILE: a project holds at most 3000000 values");
    fs::resize_file(path_, 300'000'000);
    QCOMPARE(refusal(), "FILE: a project is at most 256 MB");

    Project project = opened(full_project);
    while (project.layers.size() <= max_layers) project.add_layer("More");
    QVERIFY_THROWS_EXCEPTION(Error, write_project(path_, project));
    QCOMPARE(read_file(path_), full_project);
    const std::string many_layers = QByteArray(R"({"name": ""},)").repeated(max_layers).toStdString();
    QCOMPARE(refusal(replaced(full_project, "\"layers\": [", ("\"layers\": [" + many_layers).c_str())),
             "FILE: layers has more than 100 entries");
  }

  void any_damage_is_an_error_or_a_project_that_works() {
    cv::RNG random(4);
    for (int round = 0; round < 1500; ++round) {
      std::string text = full_project;
      const int size = static_cast<int>(text.size());
      text[random.uniform(0, size)] = round % 2 == 0 ? text[random.uniform(0, size)] : '0' + round % 10;
      if (const std::string message = refusal(text); message != "accepted") {
        QVERIFY2(message.starts_with("FILE: ") && message.find('\n') == std::string::npos, message.c_str());
        continue;
      }
      const Project project = read_project(path_);
      for (const RemovalLayer& layer : job_for(project, nullptr).layers) {
        const cv::Rect bounds = layer.masks->at(2).bounds;
        QVERIFY((bounds & cv::Rect({}, project.frame_size)) == bounds);
      }
    }
  }

  void a_kill_during_a_save_leaves_a_whole_project() {
    Project project = opened(full_project);
    project.frame_count = 2000;
    std::vector<Keyframe> keyframes(project.frame_count,
                                    {.shape = PackedMask(ellipse_shape({3, 3, 50, 40}, {64, 48}))});
    for (int frame = 0; frame < project.frame_count; ++frame) keyframes[frame].frame = frame;
    project.layers[0].keyframes = Keyframes(keyframes);
    const std::string whole = saved(project);
    cv::RNG random(5);
    for (int round = 0; round < 20; ++round) {
      const pid_t saver = fork();
      QVERIFY(saver >= 0);
      if (saver == 0) {
        while (true) write_project(path_, project);
      }
      std::this_thread::sleep_for(std::chrono::microseconds(random.uniform(0, 30'000)));
      kill(saver, SIGKILL);
      waitpid(saver, nullptr, 0);
      QVERIFY(read_file(path_) == whole);
    }
  }
};

const bool registered = testing::add_test<ProjectFileTest>();

}  // namespace revisage

#include "project_file_test.moc"
