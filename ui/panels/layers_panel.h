#pragma once

#include <QWidget>

#include "ui/common/commands.h"
#include "ui/session/session.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QListWidget;
class QSpinBox;

namespace revisage {

/// The list of layers, and the settings of the selected one.
class LayersPanel : public QWidget {
  Q_OBJECT

 public:
  LayersPanel(Session& session, const Commands& commands);

 private:
  QSpinBox* make_spin_box(const char* id, const QString& edit_name, const QString& tip,
                          const std::function<void(Layer&, int)>& set);
  QWidget* make_mask_settings();
  QWidget* make_fill_settings(const Commands& commands);
  void edit(const QString& name, const std::function<void(Layer&)>& change, int gesture = 0);
  void refresh();
  void refresh_references(const RemovalLayer& fill);
  void remove_reference();

  Session& session_;
  int shown_layer_ = 0;
  int gesture_ = 0;  ///< Steps of one spin box on one layer are undone together.
  QWidget* mask_settings_ = nullptr;
  QWidget* fill_settings_ = nullptr;
  QSpinBox* first_ = nullptr;
  QSpinBox* last_ = nullptr;
  QSpinBox* grow_ = nullptr;
  QSpinBox* feather_ = nullptr;
  QComboBox* method_ = nullptr;
  QCheckBox* exact_ = nullptr;
  QListWidget* references_ = nullptr;
};

}  // namespace revisage
