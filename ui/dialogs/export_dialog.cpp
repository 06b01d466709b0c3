#include "ui/dialogs/export_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <algorithm>
#include <format>

#include "core/pipeline/export.h"
#include "core/project/project_job.h"
#include "ui/common/conversions.h"
#include "ui/common/prompts.h"
#include "ui/common/theme.h"
#include "ui/session/sample_clip.h"

namespace revisage {
namespace {

/// In the order of ExportPreset.
QList<std::pair<QString, QString>> preset_texts() {
  return {
      {ExportDialog::tr("Match the source"),
       ExportDialog::tr(
           "The same codec and quality. Where it can, it copies the frames that no mask touches.")},
      {ExportDialog::tr("Smaller file"), ExportDialog::tr("About half the size of the source, for sharing.")},
      {ExportDialog::tr("Lossless"),
       ExportDialog::tr("Every pixel away from the masks stays exactly as it is. Large.")},
      {ExportDialog::tr("ProRes"), ExportDialog::tr("For further work in another editor.")},
      {ExportDialog::tr("Patch with alpha"),
       ExportDialog::tr("Only the new pixels, on a transparent frame, to lay over the source.")}};
}

}  // namespace

ExportDialog::ExportDialog(Session& session, QWidget* parent)
    : QDialog(parent),
      session_(session),
      preset_(new QComboBox),
      range_(new QComboBox),
      quality_(new QComboBox),
      output_(new QLineEdit),
      preset_note_(theme::label({}, "quiet")),
      plan_(theme::paragraph({})),
      problem_(theme::paragraph({}, "problem")) {
  setWindowTitle(tr("Export"));
  setAttribute(Qt::WA_DeleteOnClose);
  plan_->setObjectName("plan");
  problem_->setObjectName("problem");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  export_button_ = buttons->addButton(session.exports.is_running() ? tr("Add to Queue") : tr("Export"),
                                      QDialogButtonBox::AcceptRole);
  export_button_->setDefault(true);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(18, 18, 18, 14);
  layout->addLayout(make_form());
  layout->addSpacing(10);
  layout->addWidget(theme::label(tr("What will happen"), "heading"));
  layout->addWidget(plan_);
  layout->addWidget(problem_);
  layout->addStretch();
  layout->addWidget(buttons);
  resize(680, 380);

  connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(preset_, &QComboBox::currentIndexChanged, this, &ExportDialog::suggest_output);
  connect(range_, &QComboBox::currentIndexChanged, this, &ExportDialog::make_plan);
  connect(output_, &QLineEdit::textEdited, this, &ExportDialog::make_plan);
  connect(&planner_, &Worker::failed, this,
          [this](const QString& message) { conclude(Verdict::impossible, message); });
  connect(&session.document, &Document::opened, this, &QDialog::reject);
  suggest_output();
}

QLayout* ExportDialog::make_form() {
  const Project& project = session_.document.project();
  for (const auto& [name, note] : preset_texts()) preset_->addItem(name);
  range_->addItem(tr("Whole clip (%1 frames)").arg(project.frame_count));
  if (project.in_out) {
    range_->addItem(tr("In to out (frames %1 to %2)").arg(project.in_out->first).arg(project.in_out->last));
  }
  quality_->addItems({tr("Draft"), tr("Standard"), tr("Best")});
  quality_->setCurrentIndex(static_cast<int>(project.quality));
  preset_->setObjectName("preset");
  range_->setObjectName("range");

  auto* form = new QFormLayout;
  form->setVerticalSpacing(8);
  form->addRow(tr("&Format"), preset_);
  form->addRow({}, preset_note_);
  form->addRow(tr("&Range"), range_);
  form->addRow(tr("Fill &quality"), quality_);
  form->addRow(tr("Save as"), make_file_row());
  return form;
}

QLayout* ExportDialog::make_file_row() {
  auto* browse = new QPushButton(tr("&Browse…"));
  browse->setAutoDefault(false);
  connect(browse, &QPushButton::clicked, this, [this] {
    ask_for_file(this, {FilePrompt::Kind::name, tr("Export As"), {}, settings().output},
                 [this](const auto& file) {
                   output_->setText(to_qt(file));
                   output_->setModified(true);
                   make_plan();
                 });
  });
  output_->setObjectName("output");
  output_->setAccessibleName(tr("Save as"));
  auto* row = new QHBoxLayout;
  row->addWidget(output_);
  row->addWidget(browse);
  return row;
}

ExportSettings ExportDialog::preset() const {
  ExportSettings settings =
      preset_settings(static_cast<ExportPreset>(preset_->currentIndex()), *session_.document.video());
  settings.output = suggested_file(settings.output);
  return settings;
}

ExportSettings ExportDialog::settings() const {
  ExportSettings settings = preset();
  // A bare name goes where the suggestion would have.
  settings.output = settings.output.parent_path() / to_path(output_->text());
  if (range_->currentIndex() == 1) settings.trim = session_.document.project().in_out;
  return settings;
}

bool ExportDialog::is_taken(const std::filesystem::path& output) const {
  const auto will_write_it = [&](const ExportJob& job) {
    return !job.is_over() && job.settings.output == output;
  };
  std::error_code ignored;
  return std::filesystem::exists(output, ignored) ||
         std::ranges::any_of(session_.exports.all(), will_write_it);
}

void ExportDialog::suggest_output() {
  preset_note_->setText(preset_texts()[preset_->currentIndex()].second);
  const bool is_users_name = output_->isModified();
  const std::filesystem::path usual = preset().output;
  std::filesystem::path output =
      is_users_name ? settings().output.replace_extension(usual.extension()) : usual;
  for (int number = 2; !is_users_name && is_taken(output); ++number) {
    output.replace_filename(
        std::format("{}-{}{}", usual.stem().string(), number, usual.extension().string()));
  }
  output_->setText(to_qt(output));
  output_->setModified(is_users_name);
  make_plan();
}

void ExportDialog::make_plan() {
  verdict_ = Verdict::pending;
  wants_to_export_ = false;
  export_button_->setEnabled(true);
  ExportSettings wanted = settings();
  wanted.overwrite = true;
  planner_.start([this, snapshot = session_.preview.snapshot(), wanted](const Job& job) {
    job.deliver([this, plan = plan_export(snapshot->job(), wanted, job.task)] { show_plan(plan); });
  });
}

void ExportDialog::show_plan(const ExportPlan& plan) {
  QStringList lines;
  for (const StreamFate& stream : plan.streams) {
    lines << (stream.is_surprise ? tr("%1: %2 (not as in the source)") : tr("%1: %2"))
                 .arg(QString::fromStdString(stream.stream), QString::fromStdString(stream.fate));
  }
  if (session_.preview.cache().masked_count() == 0)
    lines << tr("Nothing is masked, so nothing will be removed.");
  if (session_.preview.snapshot()->lacks_tracks()) lines << tr("Tracking is finished first.");
  conclude(Verdict::possible, lines.join('\n'));
}

void ExportDialog::conclude(Verdict verdict, const QString& text) {
  verdict_ = verdict;
  const bool possible = verdict == Verdict::possible;
  plan_->setVisible(possible);
  problem_->setVisible(!possible);
  (possible ? plan_ : problem_)->setText(text);
  export_button_->setEnabled(possible);
  if (wants_to_export_) accept();
}

void ExportDialog::accept() {
  wants_to_export_ = verdict_ == Verdict::pending;
  if (verdict_ != Verdict::possible) return;
  if (!is_taken(settings().output)) {
    queue(false);
    return;
  }
  ask(this, tr("Replace %1?").arg(to_qt(settings().output.filename())),
      tr("The old file stays until the new one is complete."),
      {{tr("Replace"), [this] { queue(true); }}, {tr("Cancel")}});
}

void ExportDialog::queue(bool overwrite) {
  // The project keeps the quality, so that the preview and `revisage render` agree with this export.
  if (const auto quality = static_cast<Quality>(quality_->currentIndex());
      quality != session_.document.project().quality) {
    session_.document.edit(tr("Change Quality"), [&](Project& project) { project.quality = quality; });
  }
  ExportSettings wanted = settings();
  wanted.overwrite = overwrite;
  session_.exports.add(session_.preview.snapshot(), wanted);
  QDialog::accept();
}

}  // namespace revisage
