#include <QLabel>
#include <QToolTip>

#include "tests/editor_driver/editor_driver.h"
#include "tests/support/test_registry.h"

namespace revisage::testing {
namespace {

constexpr int frames = 6;

QStringList captions(Editor& editor) {
  QStringList all;
  for (const Tile& tile : editor.find<PictureSheet>().tiles()) all << tile.caption;
  return all;
}

const Inspection& inspection(Editor& editor) {
  wait_until([&] { return editor.session.inspector.findings() != nullptr; });
  return editor.session.inspector.findings()->inspection;
}

/// Only the first frame's cheek is masked, so the other frames have it to lend.
void mask_cheek(Editor& editor) {
  editor.choose("reach", static_cast<int>(Reach::one_frame));
  editor.draw_box(cheek);
  editor.click("exact");
}

}  // namespace

class InspectorsTest : public QObject {
  Q_OBJECT

  Folder folder_;
  std::filesystem::path clip_ = write_face_clip(folder_ / "face.mkv", frames);

 private Q_SLOTS:
  void each_inspector_shows_its_pictures_and_saves_them() {
    Editor editor(clip_);
    mask_cheek(editor);
    editor.show_inspector(Inspector::sources);
    QVERIFY(editor.find<QLabel>("inspector_note")
                .text()
                .contains(QRegularExpression("Borrowed from other frames: ([5-9].|100)%")));
    editor.show_inspector(Inspector::model);
    QCOMPARE(captions(editor),
             QStringList({"Frame", "Wireframe", "Landmarks", "Shaded fit", "Textured fit"}));
    QVERIFY(editor.find<QLabel>("inspector_note").text().contains("Fit error"));
    editor.show_inspector(Inspector::uv);
    QCOMPARE(captions(editor), QStringList({"Input", "Flipped", "Synthesised texture", "Valid", "Mask",
                                            "Completed", "Back-projection"}));

    editor.click("save_inspector");
    editor.choose_file(folder_ / "uv.png");
    wait_until([&] { return exists(folder_ / "uv.png"); });
    QCOMPARE(QImage(text_of(folder_ / "uv.png")).copy(8, 8, 256, 256),
             editor.find<PictureSheet>().tiles()[0].image);

    editor.go_to(3);
    editor.show_inspector(Inspector::sources);
    QCOMPARE(editor.find<QLabel>("inspector_note").text(), "Nothing is changed on this frame.");
  }

  void the_classical_method_shows_its_steps() {
    Editor editor(clip_);
    mask_cheek(editor);
    editor.choose("method", static_cast<int>(Method::classical));
    editor.show_inspector(Inspector::classical);
    QVERIFY2(captions(editor).join(' ').contains("triangles", Qt::CaseInsensitive),
             qPrintable(captions(editor).join(',')));
  }

  void attention_shows_weights_and_leads_to_their_frame() {
    Editor editor(clip_);
    mask_cheek(editor);
    editor.show_inspector(Inspector::attention);
    const auto references = inspection(editor).faces.at(0).attention.references;
    QVERIFY(!references.empty());
    const auto strongest =
        std::ranges::max(references, {}, [](const auto& one) { return cv::norm(one.weights, cv::NORM_INF); });
    cv::Point peak;
    double weight = 0;
    cv::minMaxLoc(strongest.weights, nullptr, &weight, nullptr, &peak);

    auto& sheet = editor.find<PictureSheet>();
    const QRect box = sheet.place_of(0);
    const QPoint point =
        box.topLeft() +
        (QPointF(peak.x + 0.5, peak.y + 0.5) * box.width() / strongest.weights.cols).toPoint();
    QMouseEvent hover(QEvent::MouseMove, point, sheet.mapToGlobal(point), {}, {}, {});
    QApplication::sendEvent(&sheet, &hover);
    QVERIFY2(
        QToolTip::text().contains(QString("Frame %1: %2%").arg(strongest.frame).arg(qRound(100 * weight))),
        qPrintable(QToolTip::text()));
    QTest::mouseClick(&sheet, Qt::LeftButton, {}, point);
    QCOMPARE(editor.frame(), strongest.frame);
  }

  void a_landmark_is_dragged_and_a_face_removed_and_added() {
    Editor editor(clip_);
    mask_cheek(editor);
    editor.wait_for_result();
    QCOMPARE(editor.session.preview.cache().facts(0).faces, 1);
    editor.press("G");
    const FaceInspection before = inspection(editor).faces.at(0);
    constexpr int chin = 152;
    const cv::Point2d from = flat(before.fit.points[chin]) + cv::Point2f(0.5F, 0.5F);
    editor.drag({from, from - cv::Point2d(0, 8)});
    QCOMPARE(editor.project().face_corrections.at(0).landmark, chin);
    const float moved = inspection(editor).faces.at(0).fit.points[chin].y - before.fit.points[chin].y;
    QCOMPARE_LT(std::abs(moved + 8), 1.0F);

    editor.drag({(before.box.tl() + before.box.br()) / 2}, Qt::ControlModifier);
    QVERIFY(inspection(editor).faces.empty());
    editor.drag({before.box.tl(), before.box.br()});
    QCOMPARE(inspection(editor).faces.size(), 1U);
  }
};

const bool registered = add_test<InspectorsTest>();

}  // namespace revisage::testing

#include "inspectors_test.moc"
