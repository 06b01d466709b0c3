#pragma once

#include <QDateTime>
#include <QLockFile>
#include <QTimer>
#include <memory>
#include <optional>

#include "ui/document/document.h"
#include "ui/workers/worker.h"

namespace revisage {

/// Unsaved work kept for one editor, which holds a lock on it for as long as it runs.
class RecoveryCopy {
 public:
  /// A new one, for this editor.
  RecoveryCopy();
  /// The newest that an editor left behind when it died, or null.
  static std::shared_ptr<RecoveryCopy> find_abandoned();

  std::filesystem::path project_file() const { return stem_ + project_suffix; }
  /// Where the user saves the project; empty if they never did.
  std::filesystem::path original_file() const;
  /// The project's or the video's file name.
  QString title() const;
  QDateTime saved_at() const;

  void write(const Project& project, const std::filesystem::path& original_file) const;
  void remove() const;

 private:
  static constexpr const char* project_suffix = ".revisage";
  static constexpr const char* origin_suffix = ".origin";
  explicit RecoveryCopy(const QString& name);

  std::string stem_;
  QLockFile lock_;
};

/// Keeps a recovery copy of the document for as long as it has unsaved changes.
class Autosave : public QObject {
  Q_OBJECT

 public:
  explicit Autosave(const Document& document);
  ~Autosave() override;

  /// Carries on with a recovered copy, so that there is no moment without one.
  void adopt(std::shared_ptr<RecoveryCopy> copy);

 Q_SIGNALS:
  void saved();
  void failed(const QString& message);

 private:
  void on_updated();
  void save();

  const Document& document_;
  std::shared_ptr<RecoveryCopy> copy_;
  int saved_revision_ = -1;  ///< -1 while there is no copy on disk.
  bool has_failed_ = false;
  QTimer delay_;
  std::optional<Worker> worker_{std::in_place};
};

}  // namespace revisage
