#pragma once

#include <QWidget>
#include <filesystem>

#include "ui/common/commands.h"

class QLabel;
class QListWidget;

namespace revisage {

/// What the window shows without a video: a drop target, the sample and recent files.
class StartPage : public QWidget {
  Q_OBJECT

 public:
  explicit StartPage(const Commands& commands);

 Q_SIGNALS:
  void file_chosen(const std::filesystem::path& file);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QLabel* recent_title_;
  QListWidget* recent_;
};

}  // namespace revisage
