#include "ui/inspectors/inspector_panel.h"

#include <QBuffer>
#include <QButtonGroup>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <QToolTip>

#include "core/base/atomic_file.h"
#include "ui/common/conversions.h"
#include "ui/common/prompts.h"
#include "ui/session/sample_clip.h"

namespace revisage {

InspectorPanel::InspectorPanel(Session& session, const Commands& commands)
    : session_(session),
      tabs_(new QButtonGroup(this)),
      faces_(new QComboBox),
      sheet_(new PictureSheet),
      note_(new QLabel),
      correct_faces_(commands.button("faces")),
      save_matte_(commands.button("save_matte")),
      save_(new QPushButton(tr("Save as PNG…"))) {
  faces_->setAccessibleName(tr("Face"));
  faces_->hide();
  note_->setObjectName("inspector_note");
  note_->setTextFormat(Qt::RichText);
  note_->setWordWrap(true);
  save_->setObjectName("save_inspector");
  auto* buttons = new QHBoxLayout;
  for (QPushButton* button : {correct_faces_, save_matte_, save_}) buttons->addWidget(button);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(make_tabs());
  layout->addWidget(faces_);
  layout->addWidget(note_);
  layout->addWidget(sheet_);
  layout->addLayout(buttons);
  layout->addStretch();

  connect(tabs_, &QButtonGroup::idClicked, this, &InspectorPanel::refresh);
  connect(faces_, &QComboBox::activated, this, &InspectorPanel::refresh);
  connect(&session.inspector, &InspectionWorker::changed, this, &InspectorPanel::refresh);
  connect(&session.inspector, &InspectionWorker::progressed, this,
          [this](const QString& stage, int done, int total) {
            note_->setText(tr("%1: %2%").arg(stage).arg(100 * done / std::max(total, 1)));
          });
  connect(sheet_, &PictureSheet::hovered, this, &InspectorPanel::on_hover);
  connect(sheet_, &PictureSheet::clicked, this, &InspectorPanel::on_click);
  connect(note_, &QLabel::linkActivated, this,
          [this](const QString& frame) { session_.playhead.seek(frame.toInt()); });
  connect(save_, &QPushButton::clicked, this, &InspectorPanel::save);
  refresh();
}

QLayout* InspectorPanel::make_tabs() {
  auto* grid = new QGridLayout;
  grid->setSpacing(2);
  for (int index = 0; const QString& title : InspectorPage::titles()) {
    auto* tab = new QToolButton;
    tab->setObjectName(QString("inspector_%1").arg(index));
    tab->setText(title);
    tab->setCheckable(true);
    tab->setChecked(index == 0);
    tab->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    tabs_->addButton(tab, index);
    grid->addWidget(tab, index / 3, index % 3);
    grid->setColumnStretch(index++ % 3, 1);
  }
  return grid;
}

Inspector InspectorPanel::inspector() const {
  return static_cast<Inspector>(tabs_->checkedId());
}

const FaceInspection* InspectorPanel::face() const {
  const std::shared_ptr<const Findings>& findings = session_.inspector.findings();
  return findings && faces_->currentIndex() >= 0 ? &findings->inspection.faces[faces_->currentIndex()]
                                                 : nullptr;
}

void InspectorPanel::refresh() {
  const std::shared_ptr<const Findings>& findings = session_.inspector.findings();
  correct_faces_->setVisible(inspector() == Inspector::model);
  save_matte_->setVisible(inspector() == Inspector::overlay && findings &&
                          findings->verdict.treatment == OverlayVerdict::Treatment::unblended);
  if (!findings) {
    note_->setMinimumHeight(note_->isVisible() ? note_->height() : 0);
    note_->setText(tr("Looking at this frame…"));
    sheet_->blank();
    save_->setEnabled(false);
    return;
  }
  const int count = static_cast<int>(findings->inspection.faces.size());
  while (faces_->count() > count) faces_->removeItem(faces_->count() - 1);
  while (faces_->count() < count) faces_->addItem(tr("Face %1").arg(faces_->count() + 1));
  faces_->setVisible(count > 1 && inspector() >= Inspector::model && inspector() <= Inspector::attention);

  InspectorPage page = InspectorPage::of(inspector(), *findings, face());
  note_->setMinimumHeight(0);
  note_->setText(page.note);
  save_->setEnabled(!page.tiles.empty());
  sheet_->set_tiles(std::move(page.tiles));
}

std::vector<ReferenceWeight> InspectorPanel::weights_at(QPointF place) const {
  if (inspector() != Inspector::attention || face() == nullptr) return {};
  return revisage::weights_at(face()->attention, place);
}

void InspectorPanel::on_hover(int tile, QPointF place) {
  const std::vector<ReferenceWeight> weights = tile >= 0 ? weights_at(place) : std::vector<ReferenceWeight>();
  sheet_->set_marker(weights.empty() ? std::nullopt : std::optional(place));
  QToolTip::showText(QCursor::pos(), describe(weights), sheet_);
}

void InspectorPanel::on_click(int tile, QPointF place) {
  if (inspector() != Inspector::attention || face() == nullptr) return;
  if (tile > 0) {
    session_.playhead.seek(face()->attention.references[tile - 1].frame);
  } else if (const std::vector<ReferenceWeight> weights = weights_at(place); !weights.empty()) {
    session_.playhead.seek(weights.front().reference->frame);
  }
}

void InspectorPanel::save() {
  const QString name =
      QString("%1-%2.png").arg(tabs_->checkedButton()->text().toLower()).arg(session_.playhead.frame());
  const std::filesystem::path usual =
      suggested_file(session_.document.project().video).replace_filename(to_path(name));
  ask_for_file(this, {FilePrompt::Kind::save, tr("Save Inspector"), tr("Pictures (*.png)"), usual},
               [this, picture = sheet_->to_picture()](const std::filesystem::path& file) {
                 session_.errands.run(tr("Saving the picture"),
                                      [file, picture, video = session_.document.video()](const Job&) {
                                        video->check_spared_by(file);
                                        QBuffer png;
                                        picture.save(&png, "PNG");
                                        write_file(file, png.data().toStdString());
                                      });
               });
}

}  // namespace revisage
