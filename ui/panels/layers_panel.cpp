#include "ui/panels/layers_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QSpinBox>
#include <QToolBar>
#include <algorithm>

#include "ui/common/conversions.h"
#include "ui/common/theme.h"
#include "ui/panels/layer_list.h"

namespace revisage {
namespace {

enum ReferenceKind { pinned, excluded, plate, matte };
constexpr int kind_role = Qt::UserRole;
constexpr int frame_role = Qt::UserRole + 1;

QFormLayout* make_section(const QString& title) {
  auto* form = new QFormLayout(new QWidget);
  form->setContentsMargins(0, 8, 0, 0);
  form->addRow(theme::label(title, "heading"));
  return form;
}

void show_value(QSpinBox* box, int value, int lowest, int highest) {
  const QSignalBlocker not_an_edit(box);
  // Setting it again would undo what the user is typing.
  if (box->minimum() != lowest || box->maximum() != highest) box->setRange(lowest, highest);
  if (box->value() != value) box->setValue(value);
}

}  // namespace

LayersPanel::LayersPanel(Session& session, const Commands& commands) : session_(session) {
  auto* list = new LayerList(session.document);
  list->setFixedHeight(5 * (fontMetrics().height() + 8));
  mask_settings_ = make_mask_settings();
  fill_settings_ = make_fill_settings(commands);
  auto* layout = new QVBoxLayout(this);
  layout->setSpacing(4);
  layout->addWidget(list);
  layout->addWidget(
      commands.bar({"add_layer", "add_protect_layer", "|", "layer_up", "layer_down", "|", "delete_layer"}));
  layout->addWidget(mask_settings_);
  layout->addWidget(fill_settings_);
  layout->addStretch();
  connect(&session.document, &Document::updated, this, &LayersPanel::refresh);
  refresh();
}

QSpinBox* LayersPanel::make_spin_box(const char* id, const QString& edit_name, const QString& tip,
                                     const std::function<void(Layer&, int)>& set) {
  auto* box = new QSpinBox;
  box->setObjectName(id);
  box->setAccessibleName(edit_name);
  box->setToolTip(tip);
  box->setKeyboardTracking(false);
  connect(box, &QSpinBox::valueChanged, this,
          [=, this](int value) { edit(edit_name, [&](Layer& layer) { set(layer, value); }, gesture_); });
  return box;
}

QWidget* LayersPanel::make_mask_settings() {
  first_ = make_spin_box("span_first", tr("Change Start"), tr("The first frame on which this layer applies"),
                         [](Layer& layer, int frame) { layer.span.first = frame; });
  last_ = make_spin_box("span_last", tr("Change End"), tr("The last frame on which this layer applies"),
                        [](Layer& layer, int frame) { layer.span.last = frame; });
  grow_ = make_spin_box("grow", tr("Grow"), tr("Widens every mask of this layer; below 0 it narrows them"),
                        [](Layer& layer, int pixels) { layer.edge.grow = pixels; });
  feather_ =
      make_spin_box("feather", tr("Feather"), tr("Fades the fill out over this many pixels around the mask"),
                    [](Layer& layer, int pixels) { layer.edge.feather = pixels; });
  for (QSpinBox* box : {grow_, feather_}) box->setSuffix(tr(" px"));
  auto* span = new QHBoxLayout;
  span->addWidget(first_, 1);
  span->addWidget(theme::label(tr("to"), "quiet"));
  span->addWidget(last_, 1);
  QFormLayout* form = make_section(tr("Mask"));
  form->addRow(tr("Frames"), span);
  form->addRow(tr("Grow"), grow_);
  form->addRow(tr("Feather"), feather_);
  return form->parentWidget();
}

QWidget* LayersPanel::make_fill_settings(const Commands& commands) {
  method_ = new QComboBox;
  method_->setObjectName("method");
  method_->addItems({tr("Automatic"), tr("Neural"), tr("Classical")});
  method_->setToolTip(tr("Neural fills faces with the networks, classical from a dictionary of faces"));
  connect(method_, &QComboBox::activated, this, [this](int index) {
    edit(tr("Change Method"), [&](Layer& layer) { layer.fill.method = static_cast<Method>(index); });
  });
  exact_ = new QCheckBox(tr("Exactly as painted"));
  exact_->setObjectName("exact");
  exact_->setToolTip(tr("Replaces all of the mask, rather than only the overlay that is found inside it"));
  connect(exact_, &QCheckBox::clicked, this,
          [this](bool on) { edit(exact_->text(), [&](Layer& layer) { layer.fill.exact = on; }); });

  references_ = new QListWidget;
  references_->setObjectName("references");
  references_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  references_->setFixedHeight(4 * (fontMetrics().height() + 8));
  connect(references_, &QListWidget::itemClicked, this, [this](const QListWidgetItem* item) {
    if (item->data(kind_role) != matte) session_.playhead.seek(item->data(frame_role).toInt());
  });
  QToolBar* bar = commands.bar({"pin_frame", "exclude_frame", "import_plate", "|"});
  QAction* remove = bar->addAction(theme::icon("delete"), tr("Remove the Selected Entry"), this,
                                   &LayersPanel::remove_reference);
  bar->widgetForAction(remove)->setObjectName("remove_reference");
  remove->setEnabled(false);
  connect(references_, &QListWidget::currentRowChanged, remove,
          [remove](int row) { remove->setEnabled(row >= 0); });

  QFormLayout* form = make_section(tr("Fill"));
  form->addRow(tr("Method"), method_);
  form->addRow(exact_);
  form->addRow(theme::label(tr("Reference frames and plates"), "quiet"));
  form->addRow(references_);
  form->addRow(bar);
  return form->parentWidget();
}

void LayersPanel::edit(const QString& name, const std::function<void(Layer&)>& change, int gesture) {
  session_.document.edit_layer(name, shown_layer_, change, gesture);
}

void LayersPanel::refresh() {
  const Layer* layer = session_.document.layer();
  mask_settings_->setVisible(layer != nullptr);
  fill_settings_->setVisible(layer != nullptr && layer->role == Layer::Role::remove);
  if (layer == nullptr) return;
  if (std::exchange(shown_layer_, layer->id) != layer->id) gesture_ = session_.document.new_gesture();
  show_value(first_, layer->span.first, 0, layer->span.last);
  show_value(last_, layer->span.last, layer->span.first, session_.document.project().frame_count - 1);
  show_value(grow_, layer->edge.grow, -max_edge_pixels, max_edge_pixels);
  show_value(feather_, layer->edge.feather, 0, max_edge_pixels);
  feather_->setEnabled(layer->role == Layer::Role::remove);
  method_->setCurrentIndex(static_cast<int>(layer->fill.method));
  exact_->setChecked(layer->fill.exact);
  refresh_references(layer->fill);
}

void LayersPanel::refresh_references(const RemovalLayer& fill) {
  const int selected = references_->currentRow();
  references_->clear();
  const auto add = [this](ReferenceKind kind, int frame, const char* icon, const QString& text) {
    auto* item = new QListWidgetItem(theme::icon(icon), text, references_);
    item->setData(kind_role, kind);
    item->setData(frame_role, frame);
  };
  for (const int frame : fill.pinned_references) add(pinned, frame, "pin", tr("Frame %1, pinned").arg(frame));
  for (const int frame : fill.excluded_references)
    add(excluded, frame, "exclude", tr("Frame %1, excluded").arg(frame));
  for (const auto& [frame, picture] : fill.plates) {
    add(plate, frame, "plate", tr("Frame %1: %2").arg(frame).arg(to_qt(picture.filename())));
  }
  if (!fill.matte.empty()) add(matte, 0, "open", tr("Matte: %1").arg(to_qt(fill.matte.filename())));
  references_->setCurrentRow(std::min(selected, references_->count() - 1));
}

void LayersPanel::remove_reference() {
  const QListWidgetItem* item = references_->currentItem();
  if (item == nullptr) return;
  const int kind = item->data(kind_role).toInt();
  const int frame = item->data(frame_role).toInt();
  edit(tr("Remove Reference"), [&](Layer& layer) {
    if (kind == pinned) std::erase(layer.fill.pinned_references, frame);
    if (kind == excluded) std::erase(layer.fill.excluded_references, frame);
    if (kind == plate)
      std::erase_if(layer.fill.plates, [&](const CleanPlate& one) { return one.frame == frame; });
    if (kind == matte) layer.fill.matte.clear();
  });
}

}  // namespace revisage
