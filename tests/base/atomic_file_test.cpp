#include "core/base/atomic_file.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>
#include <fstream>

#include "core/base/error.h"
#include "tests/support/test_registry.h"

namespace revisage {

class AtomicFileTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void abandoned_write_keeps_the_old_file() {
    const QTemporaryDir folder;
    const std::filesystem::path path = folder.filePath("a.txt").toStdString();
    write_file(path, "old");
    {
      const AtomicFile file(path);
      std::ofstream(file.temporary()) << "half of the new";
    }
    QCOMPARE(read_file(path), "old");
    QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"a.txt"});
  }

  void a_replaced_file_is_no_more_public_than_it_was() {
    const QTemporaryDir folder;
    const std::filesystem::path path = folder.filePath("a.txt").toStdString();
    const auto own = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
    write_file(path, "old");
    permissions(path, own);
    write_file(path, "new");
    QCOMPARE(read_file(path), "new");
    QCOMPARE(status(path).permissions(), own);
  }

  void missing_files_and_folders_are_errors() {
    const QTemporaryDir folder;
    const std::filesystem::path path = folder.filePath("none/a.txt").toStdString();
    QVERIFY_THROWS_EXCEPTION(Error, write_file(path, "text"));
    QVERIFY_THROWS_EXCEPTION(Error, read_file(path));
  }
};

const bool registered = testing::add_test<AtomicFileTest>();

}  // namespace revisage

#include "atomic_file_test.moc"
