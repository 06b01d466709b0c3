#pragma once

#include <QWidget>

#include "ui/workers/export_jobs.h"

class QListWidget;
class QPushButton;

namespace revisage {

/// The queue of exports, with how each one stands.
class ExportsPanel : public QWidget {
  Q_OBJECT

 public:
  explicit ExportsPanel(ExportJobs& jobs);

 private:
  QString state_of(const ExportJob& job) const;
  void refresh();

  ExportJobs& jobs_;
  QListWidget* list_;
  QPushButton* cancel_;
  QPushButton* clear_;
};

}  // namespace revisage
