#include <QTest>

#include "tests/app/program.h"
#include "tests/support/test_registry.h"

namespace revisage::testing {

class TrainingTest : public QObject {
  Q_OBJECT

  Folder folder_;

  Outcome run(const QString& arguments) const { return run_program(folder_, arguments); }

 private Q_SLOTS:
  void initTestCase() {
    // Each file counts as a person, and these are enough for some to be held out.
    create_directory(folder_ / "faces");
    ffmpeg(QStringList{"-i", text_of(data_folder() / "samples/single_face.mp4")} + words("-r 8 -frames:v 24")
           << text_of(folder_ / "faces/%d.jpg"));
  }

  void trained_networks_replace_the_shipped_ones() {
    create_directory(folder_ / "mine");
    QCOMPARE(run("train pack faces --examples 8 -o a.pack").status, 0);
    QCOMPARE(run("train networks a.pack --steps 2 --batch 2 --width 8 -o mine/inpainter.safetensors").status,
             0);
    const QString removal = "remove faces/1.jpg --box 280,200,50,40 --exact ";
    QCOMPARE(run(removal + "-o shipped.png").status, 0);
    QCOMPARE(run(removal + "--models mine -o mine.png").status, 0);
    const cv::Mat3b shipped = read_clip(folder_ / "shipped.png").at(0);
    QCOMPARE_GT(cv::norm(shipped, read_clip(folder_ / "mine.png").at(0), cv::NORM_INF), 5);
  }

  void the_regressor_is_saved_and_compared_with_the_fit() {
    const Outcome outcome = run("train regressor faces --steps 2 --width 4 -o regressor.safetensors");
    QCOMPARE(outcome.status, 0);
    QVERIFY(exists(folder_ / "regressor.safetensors"));
    QVERIFY((outcome.output + outcome.errors.join('\n')).contains("held-out faces"));
  }
};

namespace {
const bool registered = add_test<TrainingTest>();
}

}  // namespace revisage::testing

#include "training_test.moc"
