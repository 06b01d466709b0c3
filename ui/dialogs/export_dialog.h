#pragma once

#include <QDialog>

#include "core/media/export_plan.h"
#include "ui/session/session.h"

class QComboBox;
class QLabel;
class QLineEdit;

namespace revisage {

/// Chooses how to export, says what will happen to each stream, and queues the job.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  ExportDialog(Session& session, QWidget* parent);

  void accept() override;

 private:
  enum class Verdict { pending, possible, impossible };

  QLayout* make_form();
  QLayout* make_file_row();
  ExportSettings preset() const;
  ExportSettings settings() const;
  bool is_taken(const std::filesystem::path& output) const;
  void suggest_output();
  void make_plan();
  void show_plan(const ExportPlan& plan);
  void conclude(Verdict verdict, const QString& text);
  void queue(bool overwrite);

  Session& session_;
  QComboBox* preset_;
  QComboBox* range_;
  QComboBox* quality_;
  QLineEdit* output_;
  QLabel* preset_note_;
  QLabel* plan_;
  QLabel* problem_;
  QPushButton* export_button_ = nullptr;
  Verdict verdict_ = Verdict::pending;
  bool wants_to_export_ = false;  ///< Export was pressed before the plan was known.
  Worker planner_;
};

}  // namespace revisage
