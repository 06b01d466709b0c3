#include "ui/workers/preview_cache.h"

#include <QTest>

#include "tests/support/test_registry.h"

namespace revisage::testing {

class PreviewCacheTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void rendering_starts_at_the_playhead_keeps_to_the_limit_and_ends() {
    cv::RNG random(9);
    for (int round = 0; round < 50; ++round) {
      std::vector<std::size_t> sizes(random.uniform(1, 400));
      const int count = static_cast<int>(sizes.size());
      const std::size_t limit = random.uniform(100, 8000);
      PreviewCache cache;
      cache.reset(count);
      cache.set_limit(limit, 0);
      for (int frame = 0; frame < count; ++frame) {
        sizes[frame] = random.uniform(1, 100);
        cache.set_masked(frame, true);
      }
      for (const int playhead : {random.uniform(0, count), random.uniform(0, count)}) {
        QVERIFY(cache.is_ready(playhead) || cache.next_to_render(playhead) == playhead);
        int renders = 0;
        while (const std::optional<int> frame = cache.next_to_render(playhead)) {
          cache.store(*frame, std::make_shared<FrameResult>(), {.bytes = sizes[*frame]}, playhead);
          QVERIFY(cache.bytes() <= limit && ++renders <= count);
        }
        QVERIFY(cache.is_ready(playhead) && cache.rendered_count() == count);
      }
      cache.invalidate({-5, count + 5});
      QVERIFY(cache.bytes() == 0 && cache.rendered_count() == 0);
    }
  }
};

const bool registered = add_test<PreviewCacheTest>();

}  // namespace revisage::testing

#include "preview_cache_test.moc"
