#include "ui/panels/start_page.h"

#include <QDir>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QToolButton>
#include <QVBoxLayout>

#include "core/project/project_file.h"
#include "ui/common/conversions.h"
#include "ui/common/theme.h"
#include "ui/session/preferences.h"

namespace revisage {
namespace {

QWidget* make_drop_target(const Commands& commands) {
  auto* logo = new QToolButton;
  logo->setIcon(theme::icon("revisage"));
  logo->setIconSize({72, 72});
  logo->setAttribute(Qt::WA_TransparentForMouseEvents);
  logo->setFocusPolicy(Qt::NoFocus);
  QPushButton* open = commands.button("open");
  QPushButton* sample = commands.button("open_sample");
  for (QPushButton* button : {open, sample}) button->setMinimumSize(140, 34);
  open->setDefault(true);
  auto* buttons = new QHBoxLayout;
  buttons->addStretch();
  buttons->addWidget(open);
  buttons->addWidget(sample);
  buttons->addStretch();

  auto* target = new QFrame;
  target->setObjectName("drop_target");
  auto* layout = new QVBoxLayout(target);
  layout->setContentsMargins(48, 32, 48, 36);
  layout->setSpacing(10);
  layout->addWidget(logo, 0, Qt::AlignCenter);
  layout->addWidget(theme::label(StartPage::tr("Drop a video here"), "title"), 0, Qt::AlignCenter);
  layout->addWidget(
      theme::label(
          StartPage::tr("Mark a watermark, a caption or anything else in the way, and export without it."),
          "quiet"),
      0, Qt::AlignCenter);
  layout->addSpacing(10);
  layout->addLayout(buttons);
  return target;
}

}  // namespace

StartPage::StartPage(const Commands& commands)
    : recent_title_(theme::label(tr("Recent"), "heading")), recent_(new QListWidget) {
  recent_->setObjectName("recent");
  recent_->setCursor(Qt::PointingHandCursor);
  recent_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  recent_->setSizeAdjustPolicy(QAbstractScrollArea::AdjustToContents);
  recent_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
  auto* column = new QVBoxLayout;
  column->addStretch();
  column->addWidget(make_drop_target(commands));
  column->addSpacing(14);
  column->addWidget(recent_title_);
  column->addWidget(recent_);
  column->addStretch();
  auto* layout = new QHBoxLayout(this);
  layout->addStretch();
  layout->addLayout(column);
  layout->addStretch();

  const auto choose = [this](const QListWidgetItem* item) {
    Q_EMIT file_chosen(to_path(item->data(Qt::UserRole).toString()));
  };
  connect(recent_, &QListWidget::itemClicked, this, choose);
  connect(recent_, &QListWidget::itemActivated, this, choose);
}

void StartPage::showEvent(QShowEvent* /*event*/) {
  recent_->clear();
  for (const QString& file : Preferences().recent_files()) {
    auto* item = new QListWidgetItem(theme::icon(is_project_path(to_path(file)) ? "save" : "play"),
                                     QFileInfo(file).fileName(), recent_);
    item->setData(Qt::UserRole, file);
    item->setToolTip(plain_tooltip(file));
  }
  recent_->setMaximumHeight(recent_->count() * recent_->sizeHintForRow(0) + 4);
  recent_title_->setVisible(recent_->count() > 0);
  recent_->setVisible(recent_->count() > 0);
}

}  // namespace revisage
