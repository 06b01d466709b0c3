#include "ui/panels/exports_panel.h"

#include <QListWidget>
#include <QPushButton>
#include <QVBoxLayout>
#include <algorithm>

#include "ui/common/conversions.h"

namespace revisage {

ExportsPanel::ExportsPanel(ExportJobs& jobs)
    : jobs_(jobs),
      list_(new QListWidget),
      cancel_(new QPushButton(tr("Cancel"))),
      clear_(new QPushButton(tr("Clear Finished"))) {
  list_->setObjectName("exports");
  list_->setWordWrap(true);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  cancel_->setObjectName("cancel_export");
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(cancel_);
  buttons->addWidget(clear_);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(list_);
  layout->addLayout(buttons);

  connect(cancel_, &QPushButton::clicked, this, [this] { jobs_.cancel(list_->currentRow()); });
  connect(clear_, &QPushButton::clicked, &jobs, &ExportJobs::clear_finished);
  connect(list_, &QListWidget::currentRowChanged, this, &ExportsPanel::refresh, Qt::QueuedConnection);
  connect(&jobs, &ExportJobs::list_changed, this, &ExportsPanel::refresh);
  connect(&jobs, &Activity::changed, this, &ExportsPanel::refresh);
  refresh();
}

QString ExportsPanel::state_of(const ExportJob& job) const {
  switch (job.state) {
    case ExportJob::State::waiting:
      return tr("Waiting");
    case ExportJob::State::running:
      return tr("%1, %2%").arg(jobs_.text()).arg(qRound(jobs_.share_done() * 100));
    case ExportJob::State::done:
      return tr("Done");
    case ExportJob::State::failed:
      return tr("Failed");
    case ExportJob::State::cancelled:
      break;
  }
  return tr("Cancelled");
}

void ExportsPanel::refresh() {
  const std::vector<ExportJob>& all = jobs_.all();
  while (list_->count() > std::ssize(all)) delete list_->takeItem(list_->count() - 1);
  for (int row = 0; row < std::ssize(all); ++row) {
    const ExportJob& job = all[row];
    QListWidgetItem* item = row < list_->count() ? list_->item(row) : new QListWidgetItem(list_);
    item->setText(
        QStringList{to_qt(job.settings.output.filename()), state_of(job), job.remarks}.join('\n').trimmed());
    item->setToolTip(plain_tooltip(to_qt(job.settings.output)));
  }
  if (list_->currentRow() < 0 && !all.empty()) list_->setCurrentRow(0);
  cancel_->setEnabled(list_->currentRow() >= 0 && !all[list_->currentRow()].is_over());
  clear_->setEnabled(std::ranges::any_of(all, &ExportJob::is_over));
}

}  // namespace revisage
