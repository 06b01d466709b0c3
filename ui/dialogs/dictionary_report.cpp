#include "ui/dialogs/dictionary_report.h"

#include <QMessageBox>

#include "ui/common/conversions.h"

namespace revisage {

void show_dictionary_report(QWidget* parent, const DictionaryRecipe& recipe, const DictionaryReport& report) {
  QStringList skipped;
  for (const auto& [path, reason] : report.skipped) {
    skipped << to_qt(path.lexically_proximate(recipe.photos)) + ": " + QString::fromStdString(reason);
  }
  auto* box = new QMessageBox(parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setText(
      QMessageBox::tr("Photos used: %1. Skipped: %2.\n\nThe classical method now uses this dictionary. "
                      "To go back to the built-in one, delete %3")
          .arg(report.photos_used)
          .arg(skipped.size())
          .arg(to_qt(recipe.output)));
  box->setDetailedText(skipped.join('\n'));
  box->setStandardButtons(QMessageBox::Ok);
  box->open();
}

}  // namespace revisage
