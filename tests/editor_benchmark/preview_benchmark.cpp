// Times the editor's preview of one box, for tests/speed/benchmark.py, which sets the environment.
#include <QElapsedTimer>
#include <iostream>

#include "tests/editor_driver/editor_driver.h"
#include "tests/support/test_registry.h"

namespace revisage::testing {

class PreviewBenchmark : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void measure() {
    if (!qEnvironmentVariableIsSet("PREVIEW_CLIP")) QSKIP("./run benchmark runs this");
    const auto number = [](const char* name) { return qEnvironmentVariableIntValue(name); };
    const QString options = qEnvironmentVariable("PREVIEW_OPTIONS");
    Editor editor(qEnvironmentVariable("PREVIEW_CLIP").toStdU16String());
    QElapsedTimer clock;
    clock.start();
    editor.session.document.edit("Box", [&](Project& project) {
      if (options.contains("draft")) project.quality = Quality::draft;
      Layer& layer = project.add_layer("Box");
      layer.span = {number("PREVIEW_FIRST"), number("PREVIEW_LAST")};
      const cv::Rect box(number("PREVIEW_X"), number("PREVIEW_Y"), number("PREVIEW_W"), number("PREVIEW_H"));
      layer.keyframes = Keyframes({{.frame = layer.span.first, .shape = PackedMask(Mask::from_box(box))}});
      layer.fill = {.method = options.contains("classical") ? Method::classical : Method::automatic,
                    .exact = options.contains("--exact")};
    });
    QObject::connect(&editor.session.preview, &PreviewWorker::failed,
                     [](const QString& message) { qFatal() << message; });
    const PreviewCache& cache = editor.session.preview.cache();
    while (cache.rendered_count() < cache.masked_count())
      QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    std::cout << "seconds " << static_cast<double>(clock.elapsed()) / 1000 << '\n';
  }
};

namespace {
const bool registered = add_test<PreviewBenchmark>();
}

}  // namespace revisage::testing

#include "preview_benchmark.moc"
