#pragma once

#include <QFrame>
#include <QTimer>

#include "ui/session/session.h"

class QLabel;
class QPushButton;

namespace revisage {

/// The latest notice, floating over the lower edge of its parent. A problem stays until it is closed.
class NoticeBar : public QFrame {
  Q_OBJECT

 public:
  NoticeBar(Session& session, QWidget* parent);

  QString text() const { return isVisible() ? notice_.text : QString(); }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void show_notice(const Notice& notice);
  void place();

  Notice notice_;
  QLabel* label_;
  QPushButton* offer_;
  QTimer expiry_;
};

}  // namespace revisage
