#include "ui/session/preferences.h"

#include <QDir>
#include <algorithm>

#include "ui/common/conversions.h"
#include "ui/session/sample_clip.h"

namespace revisage {

void Preferences::add_recent_file(const std::filesystem::path& file) {
  constexpr int most_kept = 8;
  QStringList files = recent_files();
  files.prepend(to_qt(file));
  files.removeDuplicates();
  setValue("recent_files", files.mid(0, most_kept));
}

std::filesystem::path Preferences::recent_folder() const {
  const QStringList files = recent_files();
  return files.isEmpty() ? to_path(QDir::currentPath())
                         : suggested_file(to_path(files.front())).parent_path();
}

int Preferences::preview_megabytes() const {
  return std::max(1, value("preview_megabytes", 1000).toInt());
}

}  // namespace revisage
