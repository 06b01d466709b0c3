#include "core/base/tensor_file.h"

#include <QTemporaryDir>
#include <QTest>
#include <atomic>
#include <thread>

#include "core/base/atomic_file.h"
#include "core/base/disk_cache.h"
#include "core/base/memo.h"
#include "tests/support/test_registry.h"

namespace revisage {
namespace {

constexpr FileKind kind{"sample", 2};

TensorFile sample_file() {
  return {.tensors = {{"a", {ElementType::u8, {2, 3}, "abcdef"}}, {"b", {ElementType::f16, {2}, "wxyz"}}},
          .metadata = {{"width", "7"}}};
}

class StorageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void tensors_round_trip() {
    const TensorFile file = decode_tensors(encode_tensors(sample_file(), kind), kind, "x");
    QCOMPARE(file.at("a", {-1, 3}).bytes, "abcdef");
    QCOMPARE(file.at("b", {2}).type, ElementType::f16);
    QCOMPARE(file.number("width", 1, 7), 7);
    QVERIFY_THROWS_EXCEPTION(Error, file.number("width", 1, 6));
    QVERIFY_THROWS_EXCEPTION(Error, file.at("a", {3, 2}));
  }

  void older_files_open_and_newer_or_other_ones_do_not() {
    const std::string bytes = encode_tensors(sample_file(), kind);
    QCOMPARE(decode_tensors(bytes, {"sample", 3}, "x").number("version", 1, 3), 2);
    QVERIFY_THROWS_EXCEPTION(Error, decode_tensors(bytes, {"sample", 1}, "x"));
    QVERIFY_THROWS_EXCEPTION(Error, decode_tensors(bytes, {"other", 2}, "x"));
  }

  void every_changed_or_lost_byte_is_noticed() {
    const std::string bytes = encode_tensors(sample_file(), kind);
    for (std::size_t index = 0; index < bytes.size(); ++index) {
      std::string changed = bytes;
      changed[index] ^= 1;
      QVERIFY_THROWS_EXCEPTION(Error, decode_tensors(changed, kind, "x"));
      QVERIFY_THROWS_EXCEPTION(Error, decode_tensors(bytes.substr(0, index), kind, "x"));
    }
  }

  void the_cache_keeps_to_its_limit_and_skips_damage() {
    const QTemporaryDir folder;
    const std::filesystem::path path = folder.path().toStdString();
    const DiskCache cache(path, 25'000);
    const TensorFile entry{.tensors = {{"a", {ElementType::u8, {10'000}, std::string(10'000, 'x')}}}};
    for (int key = 0; key < 5; ++key) cache.store(Hash().add(key), entry);
    QCOMPARE(std::distance(std::filesystem::directory_iterator(path), {}), 2);

    cache.store(Hash().add(9), sample_file());
    QCOMPARE(cache.load(Hash().add(9))->at("a", {2, 3}).bytes, "abcdef");
    for (const auto& file : std::filesystem::directory_iterator(path)) write_file(file, "junk");
    QVERIFY(!cache.load(Hash().add(9)));
  }

  void a_memo_works_each_result_out_once_and_forgets_the_oldest() {
    const Memo<int, int> memo(2);
    std::atomic<int> calls = 0;
    const auto get = [&](int key) { return *memo.get(key, {}, [&] { return ++calls * 0 + key * key; }); };
    {
      std::vector<std::jthread> threads(4);
      for (auto& thread : threads) thread = std::jthread([&] { get(3); });
    }
    QCOMPARE(calls, 1);
    QCOMPARE(get(4) + get(3) + get(5), 50);
    QVERIFY(memo.find(3) && !memo.find(4));
    QVERIFY_THROWS_EXCEPTION(Cancelled, memo.get(6, {}, []() -> int { throw Cancelled(); }));
    QCOMPARE(get(6), 36);
  }
};

const bool registered = testing::add_test<StorageTest>();

}  // namespace
}  // namespace revisage

#include "tensor_file_test.moc"
