#include "tests/editor_driver/editor_driver.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QTabBar>
#include <format>

#include "ui/common/conversions.h"
#include "ui/common/theme.h"
#include "ui/panels/notice_bar.h"

namespace revisage::testing {
namespace {

constexpr int patience_milliseconds = 200'000;

/// Ends the test function, from however deep inside it.
void fail(const std::string& reason) {
  const QTest::ThrowOnFailEnabler by_throwing;
  QFAIL(reason.c_str());
}

/// The offscreen platform complains of every popup.
void silence_platform() {
  static QtMessageHandler next = nullptr;
  const QtMessageHandler filter = [](QtMsgType type, const QMessageLogContext& context, const QString& text) {
    if (!text.startsWith("This plugin does not support")) next(type, context, text);
  };
  if (const QtMessageHandler previous = qInstallMessageHandler(filter); previous != filter) next = previous;
}

Resources styled_resources() {
  silence_platform();
  [[maybe_unused]] static const bool styled = (theme::apply(), true);
  return test_resources();
}

void type_into(QWidget& field, const QString& text) {
  field.setFocus();
  QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
  QKeyEvent letters(QEvent::KeyPress, Qt::Key_unknown, {}, text);
  QApplication::sendEvent(&field, &letters);
}

void drag_over(QWidget* widget, const QList<QPoint>& path, Qt::KeyboardModifiers modifiers) {
  QTest::mousePress(widget, Qt::LeftButton, modifiers, path.front());
  for (const QPoint& point : path.mid(1)) {
    QMouseEvent move(QEvent::MouseMove, point, widget->mapToGlobal(point), Qt::NoButton, Qt::LeftButton,
                     modifiers);
    QApplication::sendEvent(widget, &move);
  }
  QTest::mouseRelease(widget, Qt::LeftButton, modifiers, path.back());
}

}  // namespace

Resources test_resources() {
  return {.data_folder = data_folder(),
          .model_folder = to_path(qEnvironmentVariable("XDG_DATA_HOME")) / "models",
          .cache_folder = to_path(qEnvironmentVariable("XDG_CACHE_HOME")) / "revisage"};
}

void wait_until(const std::function<bool()>& condition, std::source_location where) {
  if (!QTest::qWaitFor(condition, patience_milliseconds)) {
    fail(std::format("waited in vain at {}:{}", where.file_name(), where.line()));
  }
}

Editor::Editor()
    : window(styled_resources()),
      session(window.session()),
      viewer(*window.findChild<Viewer*>()),
      timeline(*window.findChild<Timeline*>()) {
  window.showNormal();
  window.resize(1100, 720);
  activate();
}

Editor::Editor(const std::filesystem::path& file) : Editor() {
  open(file);
}

void Editor::activate() {
  QApplication::processEvents();
  window.activateWindow();
  wait_until([this] { return window.isActiveWindow(); });
}

void Editor::drop(const std::filesystem::path& file) {
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(to_qt(file))});
  QDragEnterEvent enter(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &enter);
  QDropEvent drop(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
  if (enter.isAccepted()) QApplication::sendEvent(&window, &drop);
}

void Editor::open(const std::filesystem::path& file) {
  drop(file);
  wait_until([this] { return !session.errands.is_running(); });
  if (!session.document.is_open()) fail(notice().toStdString());
  wait_for_picture();
}

void Editor::press(const char* keys) {
  activate();
  QTest::keySequence(window.windowHandle(), QKeySequence(keys));
}

void Editor::command(const char* id) {
  auto* action = window.findChild<QAction*>(id);
  for (QAction* title : window.menuBar()->actions()) {
    QMenu* menu = title->menu();
    if (!menu->actions().contains(action) || !action->isEnabled()) continue;
    menu->popup(window.pos());
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
    return;
  }
  fail(std::format("no menu offers {}", id));
}

void Editor::choose(const char* combo_box, int index) {
  auto& box = find<QComboBox>(combo_box);
  QTest::mouseClick(&box, Qt::LeftButton);
  QTest::keyClick(box.view(), Qt::Key_Home);
  for (int row = 0; row < index; ++row) QTest::keyClick(box.view(), Qt::Key_Down);
  QTest::keyClick(box.view(), Qt::Key_Return);
  wait_until([&] { return !box.view()->isVisible(); });
}

void Editor::type(const char* field, const QString& text) {
  auto& widget = find<QWidget>(field);
  type_into(widget, text);
  QTest::keyClick(&widget, Qt::Key_Return);
}

void Editor::click(const char* button) {
  auto& widget = find<QAbstractButton>(button);
  QTest::mouseClick(&widget, Qt::LeftButton, {},
                    {10, widget.height() / 2});  // Where a check box has its box.
}

QString Editor::answer(const QString& button) {
  const auto& box = find<QMessageBox>();
  QString text = box.text();
  for (QAbstractButton* candidate : box.buttons()) {
    if (candidate->text().remove('&') != button) continue;
    QTest::mouseClick(candidate, Qt::LeftButton);
    QApplication::processEvents();
    return text;
  }
  fail("no such answer to: " + text.toStdString());
  return {};
}

void Editor::choose_file(const std::filesystem::path& file) {
  auto& dialog = find<QFileDialog>();
  auto& name = find<QLineEdit>("fileNameEdit");
  name.setCompleter(nullptr);
  type_into(name, to_qt(file));
  QTest::keyClick(&dialog, Qt::Key_Return);
  QApplication::processEvents();
}

QPoint Editor::in_viewer(cv::Point2d position) const {
  return viewer.view().view_from_frame(0).map(to_qt(position)).toPoint();
}

void Editor::drag(const std::vector<cv::Point2d>& path, Qt::KeyboardModifiers modifiers) {
  QList<QPoint> points;
  for (const cv::Point2d& position : path) points << in_viewer(position);
  drag_over(&viewer, points, modifiers);
}

void Editor::draw_box(cv::Rect box) {
  press("R");
  drag({box.tl(), box.br()});
}

QPoint Editor::in_timeline(double frame, QRectF track) const {
  return QPointF(timeline.places().x_of(frame + 0.5), track.center().y()).toPoint();
}

void Editor::drag_in_timeline(QPoint from, QPoint to) {
  drag_over(timeline.viewport(), {from, (from + to) / 2, to}, {});
}

void Editor::go_to(int frame) {
  QTest::mouseClick(timeline.viewport(), Qt::LeftButton, {}, in_timeline(frame, timeline.places().video()));
  wait_for_picture();
}

void Editor::wait_for_picture() {
  QApplication::processEvents();
  wait_until([this] { return session.pictures.picture().frame == frame(); });
}

void Editor::wait_for_result() {
  wait_until([this] {
    const Picture& picture = session.pictures.picture();
    return picture.frame == frame() && picture.fill && !picture.fill->provisional;
  });
}

void Editor::wait_for_tracks() {
  wait_until([this] { return !session.tracking.is_running(); });
}

void Editor::show_inspector(Inspector inspector) {
  auto& tabs = find<QTabBar>();
  QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(1).center());
  click(std::format("inspector_{}", static_cast<int>(inspector)).c_str());
  wait_until([this] { return session.inspector.findings() != nullptr; });
  QApplication::processEvents();
}

void Editor::queue_export(ExportPreset preset, const std::filesystem::path& output) {
  const std::size_t before = session.exports.all().size();
  press("Ctrl+E");
  choose("preset", static_cast<int>(preset));
  type("output", to_qt(output));
  wait_until([&] { return session.exports.all().size() > before; });
}

void Editor::export_to(ExportPreset preset, const std::filesystem::path& output) {
  queue_export(preset, output);
  wait_until([this] { return !session.exports.is_running(); });
  if (session.exports.all().back().state != ExportJob::State::done) fail(notice().toStdString());
}

const Layer& Editor::layer() const {
  if (session.document.layer() == nullptr) fail("there is no layer");
  return *session.document.layer();
}

cv::Vec3b Editor::on_screen(cv::Point pixel, int pane) const {
  const QPoint place =
      viewer.view().view_from_frame(pane).map(QPointF(pixel.x + 0.5, pixel.y + 0.5)).toPoint();
  const QColor colour = viewer.grab(QRect(place, QSize(1, 1))).toImage().pixelColor(0, 0);
  return cv::Vec3i(colour.red(), colour.green(), colour.blue());
}

QString Editor::notice() const {
  return window.findChild<NoticeBar*>()->text();
}

std::filesystem::path write_logo_clip(const std::filesystem::path& path, int frames) {
  Clip clip{.frames = frames, .options = exact_rgb};
  clip.draw = [size = clip.size](int frame) {
    cv::Mat3b picture = drifting_waves(size, frame);
    picture(logo).setTo(cv::Scalar(255, 0, 255));
    return picture;
  };
  return write_clip(path, clip);
}

std::filesystem::path write_face_clip(const std::filesystem::path& path, int frames) {
  const auto sample = Video::open(data_folder() / "samples/WolfgangLanger_Pexels.mp4");
  const cv::Mat3b still = VideoReader(sample).read(0).picture({400, 224});
  const cv::Size size(224, 192);
  const auto draw = [&](int frame) {
    return still(cv::Rect(cv::Point(150, 24) - frame * face_step, size)).clone();
  };
  return write_clip(path, {.size = size, .frames = frames, .draw = draw, .options = exact_rgb});
}

bool is_magenta(const cv::Vec3b& colour) {
  return cv::norm(cv::Vec3i(colour) - cv::Vec3i(255, 0, 255)) < 60;
}

}  // namespace revisage::testing
