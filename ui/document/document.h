#pragma once

#include <QObject>
#include <QUndoStack>
#include <functional>
#include <memory>

#include "core/project/project.h"

namespace revisage {

/// The open project, its history and the selected layer. Every change goes through it.
class Document : public QObject {
  Q_OBJECT

 public:
  using Change = std::function<void(Project&)>;

  Document();
  ~Document() override;

  /// `file` is empty for a project that was never saved.
  void open(std::shared_ptr<const Video> video, Project project, std::filesystem::path file, bool modified);
  void close() { open(nullptr, {}, {}, false); }

  bool is_open() const { return video_ != nullptr; }
  const std::shared_ptr<const Video>& video() const { return video_; }
  const Project& project() const { return project_; }
  const std::filesystem::path& file() const { return file_; }
  /// What the user knows it by: its file, or until it has one its video.
  const std::filesystem::path& namesake() const { return file_.empty() ? project_.video : file_; }
  QUndoStack& history() { return history_; }

  /// One step of undo. Edits in a row with the same name and non-zero `gesture` become one step.
  void edit(const QString& name, const Change& change, int gesture = 0);
  void edit_layer(const QString& name, int id, const std::function<void(Layer&)>& change, int gesture = 0);
  int new_gesture() { return ++last_gesture_; }

  /// Adds what follows from earlier edits, such as a track, without a step of undo.
  void amend(const Change& change);

  bool is_modified() const { return !history_.isClean(); }
  /// Grows with every change.
  int revision() const { return revision_; }
  void note_saved(std::filesystem::path file, int revision);

  /// Null only if there are no layers.
  const Layer* layer() const { return project_.find_layer(layer_id_); }
  void select_layer(int id);

 Q_SIGNALS:
  /// Also when the document is closed.
  void opened();
  void changed(const revisage::Project& before);
  /// After any of the above, a save, or the choice of another layer.
  void updated();
  void refused(const QString& reason);

 private:
  class Swap;
  void exchange(Project& other);

  std::shared_ptr<const Video> video_;
  Project project_;
  std::filesystem::path file_;
  QUndoStack history_;
  int layer_id_ = 0;
  int revision_ = 0;
  int last_gesture_ = 0;
};

}  // namespace revisage
