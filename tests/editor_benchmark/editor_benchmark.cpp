// Times the editor on a 20-minute 1080p file while its worker renders. docs/editor.md has the figures.
#include <QAbstractButton>
#include <QElapsedTimer>
#include <algorithm>
#include <format>
#include <iostream>

#include "tests/editor_driver/editor_driver.h"
#include "tests/support/test_registry.h"

namespace revisage::testing {
namespace {

using Times = std::vector<double>;

double milliseconds(const QElapsedTimer& clock) {
  return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

void run_until(const std::function<bool()>& done) {
  while (!done()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  QApplication::sendPostedEvents();  // Paints.
}

void pause_for(int time) {
  QElapsedTimer clock;
  clock.start();
  run_until([&] { return clock.hasExpired(time); });
}

/// From the start of `act` until `done` holds and the window has been painted.
double time_of(const std::function<void()>& act, const std::function<bool()>& done) {
  QElapsedTimer clock;
  clock.start();
  act();
  run_until(done);
  return milliseconds(clock);
}

void report(const char* name, Times times, double budget) {
  std::ranges::sort(times);
  std::cout << std::format("{:<34}{:>6}{:>10.1f}{:>10.1f}{:>10.0f}  {}\n", name, times.size(),
                           times[times.size() / 2], times.back(), budget,
                           times.back() <= budget ? "" : "over");
}

/// Ten seconds of the sample at 1080p with grain, at x264's usual 250 frames between keyframes, 120 times
/// over.
std::filesystem::path write_long_clip(const Folder& folder) {
  const QString part = text_of(folder / "part.mp4");
  ffmpeg(QStringList{"-i", text_of(data_folder() / "samples/WolfgangLanger_Pexels.mp4")} +
             words("-t 10 -r 25 -vf scale=1920:1080,noise=alls=4:allf=t -c:v libx264 -preset veryfast -crf "
                   "21 -c:a copy")
         << part);
  ffmpeg({"-stream_loop", "119", "-i", part, "-c", "copy", text_of(folder / "long.mp4")});
  return folder / "long.mp4";
}

}  // namespace

class EditorBenchmark : public QObject {
  Q_OBJECT

  Folder folder_;
  std::unique_ptr<Editor> editor_;
  QTimer heartbeat_;
  QElapsedTimer since_beat_;
  Times stalls_;

  bool shows_playhead() const { return editor_->session.pictures.picture().frame == editor_->frame(); }

  void measure_steps(const char* name, Qt::Key key, double budget) {
    Times times;
    for (int step = 0; step < 60; ++step) {
      times.push_back(time_of([&] { QTest::keyClick(editor_->window.windowHandle(), key); },
                              [&] { return shows_playhead(); }));
      pause_for(60);
    }
    report(name, times, budget);
  }

  void measure_seeks() {
    Times to_any;
    Times to_exact;
    cv::RNG random(1);
    const Picture& picture = editor_->session.pictures.picture();
    for (int seek = 0; seek < 20; ++seek) {
      const QPoint place = editor_->in_timeline(random.uniform(0, editor_->project().frame_count),
                                                editor_->timeline.places().video());
      const int before = picture.frame;
      to_any.push_back(
          time_of([&] { QTest::mouseClick(editor_->timeline.viewport(), Qt::LeftButton, {}, place); },
                  [&] { return picture.frame != before || shows_playhead(); }));
      to_exact.push_back(to_any.back() + time_of([] {}, [&] { return shows_playhead(); }));
      pause_for(500);
    }
    report("Seek, some picture", to_any, 100);
    report("Seek, the exact frame", to_exact, INFINITY);
  }

  void measure_strokes() {
    Times to_draw;
    Times to_result;
    Viewer* viewer = &editor_->viewer;
    editor_->press("B");
    for (int stroke = 0; stroke < 8; ++stroke) {
      const auto place = [&](int step) {
        return editor_->in_viewer({1150.0 + 10 * step, 560.0 + 25 * stroke});
      };
      to_draw.push_back(
          time_of([&] { QTest::mousePress(viewer, Qt::LeftButton, {}, place(0)); }, [] { return true; }));
      for (int step = 1; step <= 30; ++step) {
        pause_for(8);
        to_draw.push_back(time_of([&] { QTest::mouseMove(viewer, place(step)); }, [] { return true; }));
      }
      to_result.push_back(time_of([&] { QTest::mouseRelease(viewer, Qt::LeftButton, {}, place(30)); },
                                  [&] { return editor_->session.pictures.picture().fill != nullptr; }));
      pause_for(700);
    }
    report("Stroke drawn", to_draw, 16);
    report("First result after a stroke", to_result, 1000);
  }

  double time_to_cancel(const char* activity, const std::function<bool()>& at_rest) {
    auto* button = editor_->window.findChild<QWidget*>(activity)->findChild<QAbstractButton*>("cancel");
    return time_of([&] { QTest::mouseClick(button, Qt::LeftButton); }, at_rest);
  }

  void measure_cancels() {
    Session& session = editor_->session;
    Times preview;
    Times exporting;
    for (int round = 0; round < 5; ++round) {
      session.preview.restart();
      pause_for(900 + 370 * round);
      preview.push_back(time_to_cancel("preview", [&] { return session.preview.is_at_rest(); }));
      session.exports.add(session.preview.snapshot(), {.output = folder_ / "out.mp4"});
      pause_for(900 + 570 * round);
      exporting.push_back(time_to_cancel("exporting", [&] { return session.exports.is_at_rest(); }));
    }
    report("Preview cancelled, threads idle", preview, 200);
    report("Export cancelled, threads idle", exporting, 200);
  }

 private Q_SLOTS:
  void measure() {
    const std::filesystem::path clip = write_long_clip(folder_);
    editor_ = std::make_unique<Editor>();
    editor_->window.resize(1920, 1080);
    QTest::qWait(100);
    heartbeat_.setTimerType(Qt::PreciseTimer);
    connect(&heartbeat_, &QTimer::timeout, this, [this] {
      stalls_.push_back(milliseconds(since_beat_));
      since_beat_.start();
    });
    since_beat_.start();
    heartbeat_.start(2);

    std::cout << std::format("{:<34}{:>6}{:>10}{:>10}{:>10}\n", "Milliseconds", "count", "median", "worst",
                             "budget");
    report("First picture", {time_of([&] { editor_->drop(clip); }, [&] { return shows_playhead(); })}, 1000);
    editor_->draw_box({1180, 700, 260, 90});
    pause_for(1500);
    QVERIFY(editor_->session.preview.is_running());
    measure_steps("Step to the next frame", Qt::Key_Right, 40);
    measure_seeks();
    measure_strokes();
    QVERIFY(editor_->session.preview.is_running());
    measure_cancels();
    report("Between turns of the GUI thread", stalls_, 50);
    editor_.reset();
  }
};

const bool registered = add_test<EditorBenchmark>();

}  // namespace revisage::testing

#include "editor_benchmark.moc"
