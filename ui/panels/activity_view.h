#pragma once

#include <QWidget>

#include "ui/workers/activity.h"

class QLabel;
class QProgressBar;
class QToolButton;

namespace revisage {

/// An activity in the status bar, for as long as it runs: progress, time left, pause and cancel.
class ActivityView : public QWidget {
  Q_OBJECT

 public:
  ActivityView(Activity& activity, const char* id);

 private:
  void refresh();

  Activity& activity_;
  QLabel* text_;
  QProgressBar* bar_;
  QToolButton* pause_;
  bool shows_paused_ = true;
};

}  // namespace revisage
