#include "ui/panels/activity_view.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>
#include <utility>

#include "ui/common/theme.h"
#include "ui/common/time_text.h"

namespace revisage {
namespace {

constexpr int bar_steps = 200;

}  // namespace

ActivityView::ActivityView(Activity& activity, const char* id)
    : activity_(activity), text_(theme::label({})), bar_(new QProgressBar), pause_(new QToolButton) {
  setObjectName(id);
  bar_->setRange(0, bar_steps);
  bar_->setTextVisible(false);
  bar_->setFixedWidth(90);
  pause_->setObjectName("pause");
  auto* cancel = new QToolButton;
  cancel->setObjectName("cancel");
  cancel->setIcon(theme::icon("close"));
  cancel->setToolTip(tr("Cancel"));
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(8, 0, 0, 0);
  for (QWidget* part : std::initializer_list<QWidget*>{text_, bar_, pause_, cancel}) layout->addWidget(part);

  connect(pause_, &QToolButton::clicked, this, [this] { activity_.set_paused(!activity_.is_paused()); });
  connect(cancel, &QToolButton::clicked, &activity, &Activity::cancel_requested);
  connect(&activity, &Activity::changed, this, &ActivityView::refresh);
  refresh();
}

void ActivityView::refresh() {
  const bool paused = activity_.is_paused();
  const std::optional<double> seconds = activity_.seconds_left();
  text_->setText(paused    ? tr("%1, paused").arg(activity_.text())
                 : seconds ? tr("%1, %2 left").arg(activity_.text(), rough_duration(*seconds))
                           : activity_.text());
  bar_->setValue(qRound(activity_.share_done() * bar_steps));
  if (std::exchange(shows_paused_, paused) != paused) {
    pause_->setIcon(theme::icon(paused ? "play" : "pause"));
    pause_->setToolTip(paused ? tr("Carry on") : tr("Pause"));
  }
  setVisible(activity_.is_running());
}

}  // namespace revisage
