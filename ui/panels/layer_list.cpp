#include "ui/panels/layer_list.h"

#include <QPainter>
#include <QScopedValueRollback>

#include "ui/common/theme.h"

namespace revisage {
namespace {

QIcon swatch_of(const Layer& layer) {
  if (layer.role == Layer::Role::protect) return theme::icon("protect");
  QPixmap pixmap(48, 48);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::layer_colour(layer.id, false));
  painter.drawEllipse(9, 9, 30, 30);
  painter.end();
  return pixmap;
}

}  // namespace

LayerList::LayerList(Document& document) : document_(document) {
  setObjectName("layers");
  setAccessibleName(tr("Layers"));
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(&document, &Document::updated, this, &LayerList::refresh);
  connect(this, &QListWidget::itemChanged, this, &LayerList::on_item_changed);
  connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
    if (!refreshing_ && row >= 0) document_.select_layer(document_.project().layers[row].id);
  });
}

void LayerList::refresh() {
  const QScopedValueRollback guard(refreshing_, true);
  const std::vector<Layer>& layers = document_.project().layers;
  // Items are kept where possible, since one may be in the middle of being renamed.
  while (count() > std::ssize(layers)) delete takeItem(count() - 1);
  for (int row = 0; row < std::ssize(layers); ++row) {
    const Layer& layer = layers[row];
    QListWidgetItem* entry = row < count() ? item(row) : new QListWidgetItem(this);
    entry->setFlags(entry->flags() | Qt::ItemIsEditable);
    entry->setText(QString::fromStdString(layer.name));
    entry->setCheckState(layer.visible ? Qt::Checked : Qt::Unchecked);
    if (const int look = layer.role == Layer::Role::protect ? -1 : layer.id;
        entry->data(Qt::UserRole) != look) {
      entry->setData(Qt::UserRole, look);
      entry->setIcon(swatch_of(layer));
    }
    if (&layer == document_.layer()) setCurrentRow(row);
  }
}

void LayerList::on_item_changed(const QListWidgetItem* item) {
  if (refreshing_) return;
  const Layer& layer = document_.project().layers[row(item)];
  const bool visible = item->checkState() == Qt::Checked;
  const std::string name = item->text().simplified().toStdString();
  if (visible != layer.visible) {
    document_.edit_layer(visible ? tr("Show Layer") : tr("Hide Layer"), layer.id,
                         [&](Layer& edited) { edited.visible = visible; });
  } else if (!name.empty() && name != layer.name) {
    document_.edit_layer(tr("Rename Layer"), layer.id, [&](Layer& edited) { edited.name = name; });
  } else {
    refresh();
  }
}

}  // namespace revisage
