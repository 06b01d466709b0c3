#include "ui/window/editor.h"

#include <QApplication>
#include <QLoggingCategory>
#include <QTranslator>

#include "ui/common/conversions.h"
#include "ui/common/theme.h"
#include "ui/window/main_window.h"

namespace revisage {

void run_editor(const Resources& resources, const EditorStart& start) {
  // Qt would abort.
  const auto is_set = [](const char* name) { return !qEnvironmentVariableIsEmpty(name); };
  if (QSysInfo::kernelType() == "linux" && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") &&
      !is_set("QT_QPA_PLATFORM")) {
    throw Error("the editor needs a display; see --help for the commands that do not");
  }
  QLoggingCategory::setFilterRules("qt.multimedia*=false");
  char name[] = "revisage";
  char* arguments[]{name, nullptr};
  int count = 1;
  const QApplication application(count, arguments);
  QApplication::setApplicationDisplayName("Revisage");
  QApplication::setApplicationVersion(REVISAGE_VERSION);
  QTranslator translator;
  if (translator.load(QLocale(), "revisage", "_", to_qt(resources.data_folder / "translations"))) {
    QApplication::installTranslator(&translator);
  }
  theme::apply();

  MainWindow window(resources);
  window.show();
  if (start.sample) window.files().open_sample();
  if (!start.file.empty()) window.files().open(start.file);
  window.files().offer_recovery();
  QApplication::exec();
}

}  // namespace revisage
