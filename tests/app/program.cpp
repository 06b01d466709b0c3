#include "tests/app/program.h"

#include <QCoreApplication>
#include <QJsonDocument>

namespace revisage::testing {
namespace {

cv::Scalar mark_colour(int frame) {
  const int bits = frame % 6 + 1;
  return cv::Scalar(bits & 1, bits >> 1 & 1, bits >> 2) * 255;
}

}  // namespace

QList<QJsonObject> Outcome::events(const QString& event) const {
  QList<QJsonObject> found;
  for (const QString& line : output.split('\n', Qt::SkipEmptyParts)) {
    const QJsonObject object = QJsonDocument::fromJson(line.toUtf8()).object();
    if (object["event"] == event) found << object;
  }
  return found;
}

std::unique_ptr<QProcess> start_program(const Folder& folder, const QStringList& arguments,
                                        const QString& limits) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
  auto process = std::make_unique<QProcess>();
  process->setProcessEnvironment(environment);
  process->setWorkingDirectory(text_of(folder.path()));
  const QString program = QCoreApplication::applicationDirPath() + "/revisage";
  if (limits.isEmpty()) {
    process->start(program, arguments);
  } else {
    process->start("sh",
                   QStringList{"-c", "ulimit " + limits + R"( && exec "$@")", "sh", program} + arguments);
  }
  process->waitForStarted();
  return process;
}

Outcome outcome_of(QProcess& process) {
  process.waitForFinished(-1);
  return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
          process.readAllStandardOutput(),
          QString(process.readAllStandardError()).split('\n', Qt::SkipEmptyParts)};
}

Outcome run_program(const Folder& folder, const QString& arguments, const QString& limits) {
  return outcome_of(*start_program(folder, words(arguments), limits));
}

cv::Mat3b marked_waves(int frame) {
  cv::Mat3b picture = drifting_waves(Clip().size, frame);
  picture(marked_area).setTo(mark_colour(frame));
  return picture;
}

bool shows_mark(const cv::Mat3b& picture, int frame) {
  return cv::norm(cv::mean(picture(marked_area)) - mark_colour(frame)) < 60;
}

}  // namespace revisage::testing
