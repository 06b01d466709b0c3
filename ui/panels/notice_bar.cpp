#include "ui/panels/notice_bar.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QStyle>
#include <QToolButton>
#include <algorithm>

#include "ui/common/theme.h"

namespace revisage {

NoticeBar::NoticeBar(Session& session, QWidget* parent)
    : QFrame(parent), label_(theme::paragraph({})), offer_(new QPushButton) {
  setObjectName("notice");
  offer_->setObjectName("offer");
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* close = new QToolButton;
  close->setIcon(theme::icon("close"));
  close->setToolTip(tr("Close"));
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(14, 8, 8, 8);
  layout->addWidget(label_, 1);
  layout->addWidget(offer_);
  layout->addWidget(close);
  expiry_.setSingleShot(true);
  expiry_.setInterval(15'000);
  hide();

  parent->installEventFilter(this);
  connect(&session, &Session::noticed, this, &NoticeBar::show_notice);
  connect(&session.document, &Document::opened, this, &QWidget::hide);
  connect(close, &QToolButton::clicked, this, &QWidget::hide);
  connect(&expiry_, &QTimer::timeout, this, &QWidget::hide);
  connect(offer_, &QPushButton::clicked, this, [this] {
    hide();
    Notice(notice_).accept();
  });
}

bool NoticeBar::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) place();
  return false;
}

void NoticeBar::show_notice(const Notice& notice) {
  notice_ = notice;
  label_->setText(notice.text);
  offer_->setText(notice.offer);
  offer_->setVisible(!notice.offer.isEmpty());
  setProperty("problem", notice.is_problem);
  style()->polish(this);
  notice.is_problem ? expiry_.stop() : expiry_.start();
  show();
  raise();
  place();
}

void NoticeBar::place() {
  const QSize room = parentWidget()->size();
  const int beside_text = 70 + (offer_->isHidden() ? 0 : offer_->sizeHint().width());
  const int width = std::min(fontMetrics().size(0, notice_.text).width() + beside_text, room.width() - 40);
  layout()->invalidate();
  const int height = layout()->totalHeightForWidth(width);
  setGeometry((room.width() - width) / 2, room.height() - height - 52, width, height);
}

}  // namespace revisage
