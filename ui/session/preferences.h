#pragma once

#include <QSettings>
#include <QStringList>
#include <filesystem>

namespace revisage {

/// What the editor remembers between runs.
class Preferences : public QSettings {
 public:
  Preferences() : QSettings("revisage", "editor") {}

  QStringList recent_files() const { return value("recent_files").toStringList(); }
  void add_recent_file(const std::filesystem::path& file);
  /// That of the newest recent file.
  std::filesystem::path recent_folder() const;

  int preview_megabytes() const;
  void set_preview_megabytes(int megabytes) { setValue("preview_megabytes", megabytes); }
};

}  // namespace revisage
