#include "ui/window/main_window.h"

#include <QApplication>
#include <QCloseEvent>
#include <QDockWidget>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScrollArea>
#include <QSpinBox>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>
#include <QVBoxLayout>
#include <utility>

#include "ui/common/conversions.h"
#include "ui/common/prompts.h"
#include "ui/common/theme.h"
#include "ui/inspectors/inspector_panel.h"
#include "ui/panels/activity_view.h"
#include "ui/panels/exports_panel.h"
#include "ui/panels/layers_panel.h"
#include "ui/panels/notice_bar.h"
#include "ui/panels/start_page.h"
#include "ui/session/preferences.h"
#include "ui/timeline/timeline.h"
#include "ui/viewer/viewer.h"

namespace revisage {
namespace {

enum Page { start_page, glimpse_page, workspace_page };

QString dropped_file(const QMimeData& data) {
  return data.urls().size() == 1 ? data.urls().front().toLocalFile() : QString();
}

QWidget* scrolling(QWidget* content) {
  auto* area = new QScrollArea;
  area->setFrameShape(QFrame::NoFrame);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setMinimumWidth(270);
  area->setWidgetResizable(true);
  area->setWidget(content);
  return area;
}

}  // namespace

MainWindow::MainWindow(Resources resources)
    : session_(std::move(resources)),
      parts_{
          this, commands_, session_, files_, tools_, *new Viewer(session_, tools_), *new Timeline(session_)} {
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  add_commands();
  make_pages();
  make_docks();
  make_status_bar();
  QList<QAction*> dock_switches;
  for (const QDockWidget* dock : docks_) dock_switches << dock->toggleViewAction();
  parts_.fill_menus(*menuBar(), dock_switches);
  restore_layout();

  // Otherwise the next Space or arrow key would go to the box.
  for (const QSpinBox* box : findChildren<QSpinBox*>()) {
    connect(box, &QSpinBox::returnPressed, &parts_.viewer, qOverload<>(&QWidget::setFocus));
  }
  qApp->installEventFilter(this);
  connect(&session_.document, &Document::updated, this, &MainWindow::on_updated);
  on_updated();
}

MainWindow::~MainWindow() {
  // The widgets refer to the session, so they must go first.
  qApp->removeEventFilter(this);
  for (QObject* sender :
       std::initializer_list<QObject*>{&session_.editor, &session_.document, &session_.document.history()}) {
    sender->disconnect();
  }
  for (QDockWidget* dock : docks_) dock->blockSignals(true);
  for (const QDockWidget* dock : docks_) delete dock->widget();
  delete takeCentralWidget();
}

void MainWindow::add_commands() {
  parts_.add_project_commands();
  parts_.add_mask_file_commands();
  parts_.add_picture_commands();
  parts_.add_view_commands();
  parts_.add_playback_commands();
  parts_.add_navigation_commands();
  parts_.add_history_commands();
  parts_.add_tool_commands();
  parts_.add_keyframe_commands();
  parts_.add_layer_commands();
  parts_.add_reference_commands();
  parts_.add_search_commands();
  parts_.add_matte_commands();
  parts_.add_render_commands();
  parts_.add_dictionary_command();
  commands_.add({"reset_layout", tr("Reset &Layout")}, [this] { restoreState(default_layout_); });
  parts_.enable_when({"reset_layout"});
}

void MainWindow::make_pages() {
  auto* workspace = new QWidget;
  auto* layout = new QGridLayout(workspace);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(parts_.make_tool_bar(), 0, 0, 2, 1);
  layout->addWidget(&parts_.viewer, 0, 1);
  layout->addWidget(parts_.make_view_bar(), 1, 1);
  main_bar_ = parts_.make_main_bar();
  main_bar_->setObjectName("main_bar");
  addToolBar(main_bar_);

  auto* start = new StartPage(commands_);
  glimpse_ = new QLabel;
  glimpse_->setAlignment(Qt::AlignCenter);
  glimpse_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  pages_ = new QStackedWidget;
  for (QWidget* page : std::initializer_list<QWidget*>{scrolling(start), glimpse_, workspace})
    pages_->addWidget(page);
  setCentralWidget(pages_);
  new NoticeBar(session_, pages_);

  connect(start, &StartPage::file_chosen, &files_, &ProjectFiles::open);
  connect(&files_, &ProjectFiles::glimpsed, this, [this](const QImage& picture) {
    if (session_.document.is_open()) return;
    glimpse_->setPixmap(QPixmap::fromImage(picture.scaled(pages_->size(), Qt::KeepAspectRatio)));
    pages_->setCurrentIndex(glimpse_page);
  });
  connect(&session_.errands, &Activity::changed, this, [this] {
    if (pages_->currentIndex() == glimpse_page && !session_.errands.is_running())
      pages_->setCurrentIndex(start_page);
  });
}

void MainWindow::make_docks() {
  setDockOptions(AllowTabbedDocks | AllowNestedDocks | GroupedDragging);
  setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  QDockWidget* layers =
      add_side_dock("layers_dock", tr("Layers"), scrolling(new LayersPanel(session_, commands_)));
  auto* inspector = new InspectorPanel(session_, commands_);
  QDockWidget* inspector_dock = add_side_dock("inspector_dock", tr("Inspector"), scrolling(inspector));
  connect(inspector_dock, &QDockWidget::visibilityChanged, inspector, &InspectorPanel::set_in_sight);
  tabifyDockWidget(layers, inspector_dock);
  tabifyDockWidget(inspector_dock,
                   add_side_dock("exports_dock", tr("Exports"), new ExportsPanel(session_.exports)));
  layers->raise();

  auto* timeline = new QDockWidget(tr("Timeline"));
  timeline->setObjectName("timeline_dock");
  timeline->setTitleBarWidget(parts_.make_transport_bar());
  timeline->setWidget(&parts_.timeline);
  addDockWidget(Qt::BottomDockWidgetArea, timeline);
  docks_ << timeline;
  resizeDocks({layers}, {310}, Qt::Horizontal);
}

QDockWidget* MainWindow::add_side_dock(const char* id, const QString& title, QWidget* content) {
  auto* dock = new QDockWidget(title);
  dock->setObjectName(id);
  dock->setWidget(content);
  addDockWidget(Qt::RightDockWidgetArea, dock);
  docks_ << dock;
  // A tab already names the dock, and is what it is dragged by.
  auto* no_title = new QWidget(dock);
  no_title->setLayout(new QVBoxLayout);
  no_title->layout()->setContentsMargins({});
  const auto refresh_title = [=, this] {
    QWidget* wanted = tabifiedDockWidgets(dock).isEmpty() || dock->isFloating() ? nullptr : no_title;
    if (dock->titleBarWidget() != wanted) dock->setTitleBarWidget(wanted);
  };
  connect(dock, &QDockWidget::visibilityChanged, dock, refresh_title, Qt::QueuedConnection);
  connect(dock, &QDockWidget::topLevelChanged, dock, refresh_title, Qt::QueuedConnection);
  return dock;
}

void MainWindow::make_status_bar() {
  QLabel* hint = theme::label({}, "quiet");
  hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  hint->setIndent(6);
  hint->setMinimumHeight(22);
  statusBar()->setSizeGripEnabled(false);
  statusBar()->addWidget(hint, 1);
  statusBar()->addPermanentWidget(new ActivityView(session_.errands, "errands"));
  statusBar()->addPermanentWidget(new ActivityView(session_.tracking, "tracking"));
  statusBar()->addPermanentWidget(new ActivityView(session_.preview, "preview"));
  statusBar()->addPermanentWidget(new ActivityView(session_.exports, "exporting"));
  const auto refresh = [=, this] {
    hint->setText(session_.document.is_open() ? tools_.current().hint() : QString());
  };
  connect(&tools_, &Toolbox::tool_chosen, hint, refresh);
  connect(&session_.document, &Document::opened, hint, refresh);
}

void MainWindow::restore_layout() {
  const Preferences preferences;
  if (!restoreGeometry(preferences.value("geometry").toByteArray())) {
    const QSize usual(1600, 960);
    resize(usual.boundedTo(screen()->availableSize() * 0.9));
    if (size() != usual) setWindowState(Qt::WindowMaximized);
  }
  default_layout_ = saveState();
  restoreState(preferences.value("layout").toByteArray());
}

void MainWindow::show_workspace(bool shown) {
  if (std::exchange(shows_workspace_, shown) == shown) return;
  if (!shown) layout_ = saveState();
  main_bar_->setVisible(shown);
  for (QDockWidget* dock : docks_) {
    dock->toggleViewAction()->setEnabled(shown);
    if (!shown) dock->hide();
  }
  if (shown) restoreState(layout_);
  pages_->setCurrentIndex(shown ? workspace_page : start_page);
  if (shown) parts_.viewer.setFocus();
}

void MainWindow::on_updated() {
  const Document& document = session_.document;
  show_workspace(document.is_open());
  QString name = to_qt(document.namesake().filename());
  setWindowTitle(document.is_open() ? name.replace("[*]", "[*][*]") + " [*]" : "[*]Revisage");
  setWindowModified(document.is_modified());
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::WindowDeactivate && watched == this) parts_.viewer.set_peeking(false);
  const bool is_key = event->type() == QEvent::KeyPress || event->type() == QEvent::KeyRelease;
  if (!is_key) return false;
  // In the panels, Tab moves between fields unless the pointer is over the picture.
  const bool is_for_viewer = watched == &parts_.viewer || watched == &parts_.timeline ||
                             (watched == focusWidget() && parts_.viewer.underMouse());
  if (!is_for_viewer) return false;
  const auto* key = static_cast<QKeyEvent*>(event);
  if (key->key() != Qt::Key_Tab) return false;
  if (!key->isAutoRepeat()) parts_.viewer.set_peeking(event->type() == QEvent::KeyPress);
  return true;
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(may_close_);
  if (may_close_) return;
  const auto save_first = [this] { files_.when_safe_to_close([this] { close_for_good(); }); };
  if (!session_.exports.is_running()) {
    save_first();
    return;
  }
  ask(this, tr("An export is still running."),
      tr("If you quit, exporting again later takes up the finished parts."),
      {{tr("Quit"), save_first}, {tr("Keep Exporting")}});
}

void MainWindow::close_for_good() {
  Preferences preferences;
  preferences.setValue("geometry", saveGeometry());
  preferences.setValue("layout", shows_workspace_ ? saveState() : layout_);
  session_.document.close();
  may_close_ = true;
  QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_file(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  files_.open(to_path(dropped_file(*event->mimeData())));
}

}  // namespace revisage
