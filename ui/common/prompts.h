#pragma once

#include <QString>
#include <filesystem>
#include <functional>
#include <vector>

class QWidget;

// Every prompt returns at once, and calls back only if the user does not cancel.

namespace revisage {

struct FilePrompt {
  enum class Kind {
    open,
    save,
    name,  ///< As for saving, but whoever writes the file asks before replacing it.
    folder,
  };
  Kind kind = Kind::open;
  QString title;
  QString filter;
  std::filesystem::path suggestion;  ///< A folder, or for saving a file, whose extension is the default.
};

void ask_for_file(QWidget* parent, const FilePrompt& prompt,
                  const std::function<void(const std::filesystem::path&)>& then);

struct Answer {
  QString text;
  std::function<void()> then;
};

/// The first answer is the default, and the last is what Escape gives. All text is plain.
void ask(QWidget* parent, const QString& question, const QString& detail, const std::vector<Answer>& answers);

}  // namespace revisage
