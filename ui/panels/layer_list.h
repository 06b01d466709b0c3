#pragma once

#include <QListWidget>

#include "ui/document/document.h"

namespace revisage {

/// The layers by name: a click selects one, its eye hides it, and a double click renames it.
class LayerList : public QListWidget {
  Q_OBJECT

 public:
  explicit LayerList(Document& document);

 private:
  void refresh();
  void on_item_changed(const QListWidgetItem* item);

  Document& document_;
  bool refreshing_ = false;
};

}  // namespace revisage
