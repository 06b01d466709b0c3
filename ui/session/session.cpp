#include "ui/session/session.h"

#include <QDesktopServices>
#include <QUrl>
#include <utility>

#include "ui/common/conversions.h"

namespace revisage {

Session::Session(Resources where) : resources(std::move(where)) {
  connect(&document, &Document::refused, this, &Session::report_problem);
  connect(&preview, &PreviewWorker::failed, this, &Session::report_problem);
  connect(&pictures, &PictureServer::failed, this, &Session::report_problem);
  connect(&inspector, &InspectionWorker::failed, this, &Session::report_problem);
  connect(&tracking, &TrackingWorker::failed, this, &Session::report_problem);
  connect(&autosave, &Autosave::failed, this, &Session::report_problem);
  connect(&player, &Player::failed, this, &Session::report_problem);
  connect(&errands, &Errands::failed, this, &Session::report_problem);
  connect(&tracking, &TrackingWorker::ended_early, this, [this](const QString& message, int frame) {
    Q_EMIT noticed(
        {.text = message, .offer = tr("Go There"), .accept = [this, frame] { playhead.seek(frame); }});
  });
  connect(&exports, &ExportJobs::ended, this, &Session::report_export);
  connect(&exports, &Activity::changed, this,
          [this] { preview.set_held(exports.is_running() && !exports.is_paused()); });
  // What was asked for the last document must not land in this one.
  connect(&document, &Document::opened, &errands, &Errands::cancel_all);
}

void Session::report_export(const ExportJob& job) {
  if (job.state == ExportJob::State::failed) {
    report_problem(tr("The export failed. %1").arg(job.remarks));
    return;
  }
  const QUrl folder = QUrl::fromLocalFile(to_qt(job.settings.output.parent_path()));
  Q_EMIT noticed(
      {.text = (tr("Exported %1").arg(to_qt(job.settings.output.filename())) + "\n" + job.remarks).trimmed(),
       .offer = tr("Show Folder"),
       .accept = [folder] { QDesktopServices::openUrl(folder); }});
}

void Session::report_problem(const QString& message) {
  Q_EMIT noticed({.text = message, .is_problem = true});
}

}  // namespace revisage
