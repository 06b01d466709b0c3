#include "ui/session/sound_output.h"

#include <QAudioSink>
#include <QElapsedTimer>
#include <QEventLoop>
#include <QMediaDevices>
#include <QThread>

#include "core/media/audio_reader.h"

namespace revisage {
namespace {

constexpr int buffer_microseconds = 100'000;
constexpr int milliseconds_between_reports = 500;

}  // namespace

void play_sound(const Video& video, double start, const Task& task,
                const std::function<void(double)>& on_heard) {
  QElapsedTimer clock;
  clock.start();
  QEventLoop events;
  const QAudioDevice device = QMediaDevices::defaultAudioOutput();
  if (device.isNull()) return;
  QAudioFormat format = device.preferredFormat();
  format.setSampleFormat(QAudioFormat::Float);
  format.setChannelConfig(QAudioFormat::ChannelConfigStereo);
  AudioReader reader(video, format.sampleRate(), format.channelCount());
  QAudioSink sink(device, format);
  sink.setBufferSize(format.bytesForDuration(buffer_microseconds));
  QIODevice* stream = sink.start();
  if (stream == nullptr) return;

  // The picture has not waited for any of that.
  start += static_cast<double>(clock.restart()) / 1000;
  reader.seek(start);
  while (!task.stop.stop_requested() && sink.state() != QAudio::StoppedState) {
    const std::vector<float> samples =
        reader.read(format.framesForBytes(static_cast<qint32>(sink.bytesFree())));
    stream->write(reinterpret_cast<const char*>(samples.data()),
                  static_cast<qint64>(samples.size()) * qint64{sizeof(float)});
    if (clock.hasExpired(milliseconds_between_reports)) {
      clock.start();
      on_heard(start + static_cast<double>(sink.processedUSecs()) / 1e6);
    }
    events.processEvents();
    QThread::msleep(10);
  }
  sink.reset();
}

}  // namespace revisage
