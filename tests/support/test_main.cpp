// Usage: test_FOLDER [CLASS [Qt Test arguments]]
#include <QApplication>
#include <QTemporaryDir>
#include <QTest>
#include <vector>

#include "core/image/cores.h"
#include "tests/support/test_registry.h"

namespace {

auto& registry() {
  static std::vector<std::function<std::unique_ptr<QObject>()>> makers;
  return makers;
}

}  // namespace

bool revisage::testing::register_test(std::function<std::unique_ptr<QObject>()> make) noexcept {
  registry().push_back(std::move(make));
  return true;
}

int main(int argc, char** argv) {
  // Tests need no display, and leave the user's settings and cache alone.
  const QTemporaryDir home;
  qputenv("QT_QPA_PLATFORM", "offscreen");
  for (const char* name : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}) {
    qputenv(name, home.filePath(name).toLocal8Bit());
  }
  revisage::prepare_thread();
  const QApplication application(argc, argv);

  QStringList arguments = QApplication::arguments();
  const QString only = arguments.size() > 1 ? arguments.takeAt(1) : QString();
  int failures = 0;
  int classes = 0;
  for (const auto& make : registry()) {
    const auto test = make();
    if (only.isEmpty() || QString(test->metaObject()->className()).endsWith(only)) {
      failures += QTest::qExec(test.get(), arguments);
      ++classes;
    }
  }
  return failures == 0 && classes > 0 ? 0 : 1;
}
