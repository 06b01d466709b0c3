#include "ui/dialogs/proposals_dialog.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QPushButton>
#include <QVBoxLayout>
#include <utility>

#include "core/project/held_masks.h"
#include "ui/common/conversions.h"
#include "ui/common/theme.h"
#include "ui/common/time_text.h"

namespace revisage {
namespace {

constexpr QSize thumbnail_size(240, 110);

QString kind_name(const OverlayProposal& proposal) {
  return proposal.kind == OverlayProposal::Kind::logo ? ProposalsDialog::tr("Logo")
                                                      : ProposalsDialog::tr("Captions");
}

QIcon thumbnail_of(const OverlayProposal& proposal) {
  QPixmap pixmap(thumbnail_size);
  pixmap.fill(theme::backdrop);
  const QImage image =
      to_image(proposal.thumbnail).scaled(thumbnail_size, Qt::KeepAspectRatio, Qt::SmoothTransformation);
  QPainter(&pixmap).drawImage(pixmap.rect().center() - image.rect().center(), image);
  return pixmap;
}

}  // namespace

ProposalsDialog::ProposalsDialog(Session& session, std::vector<OverlayProposal> proposals, QWidget* parent)
    : QDialog(parent), session_(session), proposals_(std::move(proposals)), list_(new QListWidget) {
  setWindowTitle(tr("Overlays Found"));
  setAttribute(Qt::WA_DeleteOnClose);
  list_->setIconSize(thumbnail_size);
  list_->setSelectionMode(QAbstractItemView::NoSelection);
  const Video& video = *session.document.video();
  for (const OverlayProposal& proposal : proposals_) {
    QStringList lines{kind_name(proposal), tr("%1 to %2")
                                               .arg(timecode(video, proposal.holds.front().frames.first),
                                                    timecode(video, proposal.holds.back().frames.last))};
    if (proposal.holds.size() > 1) lines << tr("%1 appearances").arg(proposal.holds.size());
    (new QListWidgetItem(thumbnail_of(proposal), lines.join('\n'), list_))->setCheckState(Qt::Checked);
  }
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(tr("Add as Layers"), QDialogButtonBox::AcceptRole)->setDefault(true);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(theme::label(tr("Untick what should stay in the video.")));
  layout->addWidget(list_);
  layout->addWidget(buttons);
  resize(560, 110 + 120 * std::min(list_->count(), 4));

  connect(list_, &QListWidget::currentRowChanged, this,
          [this](int row) { session_.playhead.seek(proposals_[std::max(row, 0)].shown_frame); });
  connect(buttons, &QDialogButtonBox::accepted, this, &ProposalsDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(&session.document, &Document::opened, this, &QDialog::reject);
}

void ProposalsDialog::accept() {
  std::vector<const OverlayProposal*> kept;
  for (int row = 0; row < list_->count(); ++row) {
    if (list_->item(row)->checkState() == Qt::Checked) kept.push_back(&proposals_[row]);
  }
  const auto add_layers = [&](Project& project) {
    for (const OverlayProposal* proposal : kept) {
      project.add_layer(MaskEditor::unused_name(project, kind_name(*proposal))).keyframes =
          keyframes_holding(proposal->holds, project.frame_count);
    }
  };
  if (!kept.empty()) session_.document.edit(tr("Add Overlays"), add_layers);
  QDialog::accept();
}

}  // namespace revisage
