#pragma once

#include <QWidget>

#include "ui/common/commands.h"
#include "ui/inspectors/inspector_pages.h"
#include "ui/session/session.h"

class QButtonGroup;
class QComboBox;
class QLabel;
class QPushButton;

namespace revisage {

/// Shows how the frame at the playhead was filled. It costs nothing while it is out of sight.
class InspectorPanel : public QWidget {
  Q_OBJECT

 public:
  InspectorPanel(Session& session, const Commands& commands);

  /// A dock behind another's tab still counts as visible to Qt, so the dock has to say.
  void set_in_sight(bool in_sight) { session_.inspector.set_wanted(this, in_sight); }

 private:
  QLayout* make_tabs();
  Inspector inspector() const;
  const FaceInspection* face() const;
  std::vector<ReferenceWeight> weights_at(QPointF place) const;
  void refresh();
  void on_hover(int tile, QPointF place);
  void on_click(int tile, QPointF place);
  void save();

  Session& session_;
  QButtonGroup* tabs_;
  QComboBox* faces_;
  PictureSheet* sheet_;
  QLabel* note_;
  QPushButton* correct_faces_;
  QPushButton* save_matte_;
  QPushButton* save_;
};

}  // namespace revisage
