#include "ui/common/prompts.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

#include "ui/common/conversions.h"

namespace revisage {

void ask_for_file(QWidget* parent, const FilePrompt& prompt,
                  const std::function<void(const std::filesystem::path&)>& then) {
  auto* dialog = new QFileDialog(parent, prompt.title, to_qt(prompt.suggestion), prompt.filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setSupportedSchemes({"file"});
  if (prompt.kind == FilePrompt::Kind::save || prompt.kind == FilePrompt::Kind::name) {
    dialog->setOption(QFileDialog::DontConfirmOverwrite, prompt.kind == FilePrompt::Kind::name);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(to_qt(prompt.suggestion.extension()));
  } else {
    dialog->setFileMode(prompt.kind == FilePrompt::Kind::folder ? QFileDialog::Directory
                                                                : QFileDialog::ExistingFile);
  }
  // Queued, so that the dialog is gone before a further prompt appears.
  QObject::connect(
      dialog, &QFileDialog::fileSelected, parent, [then](const QString& file) { then(to_path(file)); },
      Qt::QueuedConnection);
  dialog->open();
}

void ask(QWidget* parent, const QString& question, const QString& detail,
         const std::vector<Answer>& answers) {
  auto* box = new QMessageBox(parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setText(question + "\n\n" + detail);
  for (const Answer& answer : answers) {
    const bool is_first = &answer == &answers.front();
    const bool is_last = &answer == &answers.back();
    QPushButton* button = box->addButton(answer.text, is_first  ? QMessageBox::AcceptRole
                                                      : is_last ? QMessageBox::RejectRole
                                                                : QMessageBox::DestructiveRole);
    if (is_first) box->setDefaultButton(button);
    if (is_last) box->setEscapeButton(button);
    if (answer.then)
      QObject::connect(button, &QPushButton::clicked, parent, answer.then, Qt::QueuedConnection);
  }
  box->open();
}

}  // namespace revisage
