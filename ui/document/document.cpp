#include "ui/document/document.h"

#include <utility>

namespace revisage {

/// Undo and redo both swap the project for the one kept here, so amendments survive either.
class Document::Swap final : public QUndoCommand {
 public:
  Swap(const QString& name, Document& document, Project project, int gesture)
      : QUndoCommand(name), document_(document), other_(std::move(project)), gesture_(gesture) {}

  void undo() override { document_.exchange(other_); }
  void redo() override { document_.exchange(other_); }
  int id() const override { return gesture_ == 0 ? -1 : gesture_; }
  bool mergeWith(const QUndoCommand* later) override { return later->text() == text(); }

 private:
  Document& document_;
  Project other_;
  int gesture_;
};

Document::Document() {
  history_.setUndoLimit(1000);
  connect(&history_, &QUndoStack::cleanChanged, this, &Document::updated);
}

Document::~Document() {
  history_.disconnect();
}

void Document::open(std::shared_ptr<const Video> video, Project project, std::filesystem::path file,
                    bool modified) {
  video_ = std::move(video);
  project_ = std::move(project);
  file_ = std::move(file);
  layer_id_ = project_.layers.empty() ? 0 : project_.layers.back().id;
  ++revision_;
  {
    const QSignalBlocker not_before_opened(this);
    history_.clear();
    if (modified) history_.resetClean();
  }
  Q_EMIT opened();
  Q_EMIT updated();
}

void Document::edit(const QString& name, const Change& change, int gesture) {
  Project edited = project_;
  change(edited);
  try {
    edited.check_limits();
  } catch (const Error& error) {
    Q_EMIT refused(tr("%1 is not possible: %2.").arg(name, error.what()));
    return;
  }
  history_.push(new Swap(name, *this, std::move(edited), gesture));
}

void Document::edit_layer(const QString& name, int id, const std::function<void(Layer&)>& change,
                          int gesture) {
  if (project_.find_layer(id) == nullptr) return;
  edit(name, [&](Project& project) { change(*project.find_layer(id)); }, gesture);
}

void Document::amend(const Change& change) {
  Project amended = project_;
  change(amended);
  exchange(amended);
  if (history_.isClean()) history_.resetClean();
}

void Document::exchange(Project& other) {
  std::swap(project_, other);
  ++revision_;
  for (const Layer& layer : project_.layers) {
    if (other.find_layer(layer.id) == nullptr) layer_id_ = layer.id;
  }
  if (layer() == nullptr && !project_.layers.empty()) layer_id_ = project_.layers.back().id;
  Q_EMIT changed(other);
  Q_EMIT updated();
}

void Document::note_saved(std::filesystem::path file, int revision) {
  file_ = std::move(file);
  if (revision == revision_) {
    history_.setClean();
  } else {
    history_.resetClean();
  }
  Q_EMIT updated();
}

void Document::select_layer(int id) {
  if (id == layer_id_ || project_.find_layer(id) == nullptr) return;
  layer_id_ = id;
  Q_EMIT updated();
}

}  // namespace revisage
