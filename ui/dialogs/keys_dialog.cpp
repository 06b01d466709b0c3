#include "ui/dialogs/keys_dialog.h"

#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QMenuBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace revisage {
namespace {

struct KeysDialog {
  Q_DECLARE_TR_FUNCTIONS(KeysDialog)

 public:
  static QList<QStringList> gestures() {
    return {{tr("Show the original"), tr("Hold Tab")},
            {tr("Zoom the viewer or the timeline"), tr("Wheel")},
            {tr("Pan the viewer or the timeline"), tr("Middle-drag")},
            {tr("Scroll the timeline"), tr("Shift+Wheel")},
            {tr("Take away from the mask"), tr("Ctrl-drag")},
            {tr("Give up a stroke"), tr("Esc")}};
  }
};

void add_shortcuts(const QMenu& menu, QList<QStringList>& rows) {
  for (const QAction* action : menu.actions()) {
    if (action->menu() != nullptr) add_shortcuts(*action->menu(), rows);
    if (!action->shortcut().isEmpty())
      rows.append({action->iconText(), action->shortcut().toString(QKeySequence::NativeText)});
  }
}

void add_group(QTreeWidget& tree, const QString& title, const QList<QStringList>& rows) {
  if (rows.isEmpty()) return;
  auto* group = new QTreeWidgetItem(&tree, {title});
  QFont bold = tree.font();
  bold.setBold(true);
  group->setFont(0, bold);
  for (const QStringList& row : rows) new QTreeWidgetItem(group, row);
}

}  // namespace

void show_keys(const QMenuBar& menus) {
  auto* tree = new QTreeWidget;
  tree->setColumnCount(2);
  tree->setHeaderHidden(true);
  tree->setRootIsDecorated(false);
  tree->setSelectionMode(QAbstractItemView::NoSelection);
  add_group(*tree, KeysDialog::tr("Gestures"), KeysDialog::gestures());
  for (const QAction* title : menus.actions()) {
    QList<QStringList> rows;
    add_shortcuts(*title->menu(), rows);
    add_group(*tree, title->iconText(), rows);
  }
  tree->expandAll();
  tree->header()->resizeSection(0, 300);

  auto* dialog = new QDialog(menus.window());
  dialog->setWindowTitle(KeysDialog::tr("Keys"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  auto* layout = new QVBoxLayout(dialog);
  layout->addWidget(tree);
  layout->addWidget(buttons);
  dialog->resize(480, 620);
  dialog->show();
}

}  // namespace revisage
