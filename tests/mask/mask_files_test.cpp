#include "core/mask/mask_files.h"

#include <QImage>
#include <QTemporaryDir>
#include <QTest>

#include <opencv2/imgcodecs.hpp>

#include "core/base/atomic_file.h"
#include "core/mask/mask_operations.h"
#include "tests/mask/overlap.h"
#include "tests/support/test_registry.h"

namespace revisage {
namespace {

const cv::Size frame(64, 48);
const cv::Rect box(9, 11, 21, 14);

cv::Mat drawn(int type, const cv::Scalar& paper, const cv::Scalar& paint, cv::Rect area = box) {
  cv::Mat image(frame, type, paper);
  image(area).setTo(paint);
  return image;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace

class MaskFilesTest : public QObject {
  Q_OBJECT

  std::unique_ptr<QTemporaryDir> folder_;

  std::string file(const std::string& name) const { return folder_->path().toStdString() + "/" + name; }
  SharedMasks open(const std::string& name, int frames = 3) const {
    return open_mask_images(file(name), frame, frames, {0, frames - 1});
  }
  bool reads_as_box(const std::string& name, const cv::Mat& image,
                    const std::vector<int>& options = {}) const {
    cv::imwrite(file(name), image, options);
    return intersection_over_union(open(name)->at(1), Mask::from_box(box)) == 1;
  }

 private Q_SLOTS:
  void init() { folder_ = std::make_unique<QTemporaryDir>(); }

  void every_usual_encoding_gives_the_same_mask() {
    QVERIFY(reads_as_box("grey.png", drawn(CV_8UC1, 0, 255)));
    QVERIFY(reads_as_box("one-bit.png", drawn(CV_8UC1, 0, 255), {cv::IMWRITE_PNG_BILEVEL, 1}));
    QVERIFY(reads_as_box("deep.png", drawn(CV_16UC1, 0, 65535)));
    QVERIFY(reads_as_box("deep-but-8-bit-values.png", drawn(CV_16UC1, 0, 255)));
    QVERIFY(reads_as_box("labels.png", drawn(CV_8UC1, 0, 1)));
    QVERIFY(reads_as_box("video-levels.png", drawn(CV_8UC1, 16, 235)));
    QVERIFY(reads_as_box("red.bmp", drawn(CV_8UC3, {}, {0, 0, 255})));
    QVERIFY(reads_as_box("float.tif", drawn(CV_32FC1, 0, 1)));
    QVERIFY(reads_as_box("LOSSY.JPG", drawn(CV_8UC1, 0, 255), {cv::IMWRITE_JPEG_QUALITY, 40}));
  }

  void transparency_marks_what_was_not_painted() {
    QVERIFY(reads_as_box("opaque.png", drawn(CV_8UC4, {0, 0, 0, 255}, cv::Scalar::all(255))));
    QVERIFY(reads_as_box("white.png", drawn(CV_8UC4, {255, 255, 255, 0}, cv::Scalar::all(255))));
    QVERIFY(reads_as_box("black.png", drawn(CV_8UC4, {}, {0, 0, 0, 255})));
    QVERIFY(mask_from_picture(drawn(CV_8UC2, {0, 255}, {255, 255})).bounds == box);
    QVERIFY(reads_as_box("tint.png", drawn(CV_8UC4, {}, {0, 0, 200, 90})));
    cv::Mat with_margin = drawn(CV_8UC4, {0, 0, 0, 255}, cv::Scalar::all(255));
    with_margin.colRange(0, 4).setTo(0);
    QVERIFY(reads_as_box("margin.png", with_margin));
  }

  void all_objects_of_a_palette_image_count() {
    QImage image(frame.width, frame.height, QImage::Format_Indexed8);
    image.setColorTable({qRgb(0, 0, 0), qRgb(128, 0, 0), qRgb(0, 128, 0)});
    image.fill(0);
    image.setPixel(3, 4, 1);
    image.setPixel(8, 9, 2);
    QVERIFY(image.save(folder_->filePath("palette.png")));
    QCOMPARE(open("palette.png")->at(0).area(), 2);
  }

  void a_folder_is_read_in_natural_order_without_stray_files() {
    int x = 0;
    for (const char* name : {"Mask_2.png", "mask_9.png", "mask_010.PNG"}) {
      cv::imwrite(file(name), drawn(CV_8UC1, 0, 255, {x++, 0, 4, 4}));
    }
    write_file(file("._mask_9.png"), "resource fork");
    write_file(file("Thumbs.db"), "thumbnails");
    for (int index = 0; index < 3; ++index) QCOMPARE(open("")->at(index).bounds.x, index);

    const SharedMasks of_range = open_mask_images(file(""), frame, 20, {5, 7});
    QCOMPARE(of_range->at(6).bounds.x, 1);
    QCOMPARE(of_range->fingerprint(8), 0U);
  }

  void faults_name_the_file_and_the_cause() {
    QCOMPARE(error_of([&] { open(""); }), file("") + ": the folder holds no mask images");
    cv::imwrite(file("1.png"), drawn(CV_8UC1, 0, 255));
    cv::imwrite(file("2.png"), cv::Mat1b(10, 20, 255));
    QCOMPARE(error_of([&] { open(""); }),
             file("") + ": the folder holds 2 mask images, but the video has 3 frames");
    QCOMPARE(error_of([&] { open("", 2); }), file("2.png") + ": the mask is 20x10, but the video is 64x48");
    write_file(file("2.png"), read_file(file("1.png")).substr(0, 60));
    QCOMPARE(error_of([&] { open("", 2); }), file("2.png") + ": the picture is cut short");
    write_file(file("text.png"), "not a picture");
    QCOMPARE(error_of([&] { open("text.png"); }), file("text.png") + ": not a picture, or a damaged one");
  }

  void a_written_folder_reads_back_and_is_never_overwritten() {
    const SharedMasks masks = limited_masks(box_masks({{box}}, frame), {1, 2});
    write_mask_folder(file("out"), *masks, frame, 4);
    const SharedMasks read = open("out", 4);
    for (int index = 0; index < 4; ++index) {
      QCOMPARE(intersection_over_union(read->at(index), masks->at(index)), 1.0);
      QCOMPARE(read->fingerprint(index) == 0, masks->fingerprint(index) == 0);
    }
    QVERIFY_THROWS_EXCEPTION(Error, write_mask_folder(file("out"), *masks, frame, 4));
  }

  void a_union_covers_each_part_in_its_own_frames() {
    const cv::Rect other(40, 30, 100, 100);
    const SharedMasks both = united_masks({limited_masks(box_masks({{box}}, frame), {0, 1}),
                                           limited_masks(box_masks({{other}}, frame), {1, 2})});
    QCOMPARE(both->at(0).area(), box.area());
    QCOMPARE(both->at(1).area(), box.area() + 24 * 18);
    QCOMPARE(both->at(2).area(), 24 * 18);
    QVERIFY(both->at(3).empty() && both->fingerprint(3) == 0);
    QVERIFY_THROWS_EXCEPTION(Error, box_masks({{cv::Rect(64, 0, 5, 5)}}, frame));
  }
};

const bool registered = testing::add_test<MaskFilesTest>();

}  // namespace revisage

#include "mask_files_test.moc"
