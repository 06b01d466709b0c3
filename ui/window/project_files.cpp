#include "ui/window/project_files.h"

#include <QFileInfo>
#include <QLocale>
#include <QWidget>
#include <utility>

#include "core/media/image_sequence.h"
#include "core/project/project_file.h"
#include "core/project/project_job.h"
#include "ui/common/conversions.h"
#include "ui/common/prompts.h"
#include "ui/session/preferences.h"
#include "ui/session/sample_clip.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

constexpr const char* media_patterns =
    "*.mp4 *.m4v *.mov *.mkv *.webm *.avi *.ts *.mts *.m2ts *.mpg *.mpeg *.mxf *.wmv *.flv *.gif *.png *.jpg "
    "*.jpeg";

QString media_filter() {
  return ProjectFiles::tr("Videos and pictures (%1);;All files (*)").arg(media_patterns);
}

/// A numbered sequence has no file of its own name, so for one its folder has to do.
bool is_missing(const fs::path& video) {
  std::error_code ignored;
  return !fs::exists(ImageSequence::from_pattern(video) ? video.parent_path() : video, ignored);
}

}  // namespace

ProjectFiles::ProjectFiles(Session& session, QWidget& window) : session_(session), window_(window) {
  connect(&saver_, &Worker::failed, &session, &Session::report_problem);
}

void ProjectFiles::open(const fs::path& path) {
  load({.path = to_path(QFileInfo(to_qt(path)).absoluteFilePath())});
}

void ProjectFiles::ask_to_open() {
  const QString filter =
      tr("Videos, pictures and projects (%1 *%2);;All files (*)").arg(media_patterns, project_extension);
  ask_for_file(&window_, {FilePrompt::Kind::open, tr("Open"), filter, Preferences().recent_folder()},
               [this](const fs::path& path) { open(path); });
}

void ProjectFiles::open_sample() {
  session_.errands.run(tr("Preparing the sample"), [this](const Job& job) {
    job.deliver([this, path = make_sample_clip(session_.resources, job.task)] { open(path); });
  });
}

void ProjectFiles::ask_to_relink() {
  const Document& document = session_.document;
  const FilePrompt prompt{FilePrompt::Kind::open, tr("Relink Video"), media_filter(),
                          document.project().video.parent_path()};
  ask_for_file(&window_, prompt, [this, &document](const fs::path& video) {
    Opening opening{.path = document.file(), .project = document.project(), .modified = true};
    relink(*opening.project, video);
    opening.carried_revision = document.revision();
    load(opening);
  });
}

void ProjectFiles::offer_recovery() {
  const std::shared_ptr<RecoveryCopy> copy = RecoveryCopy::find_abandoned();
  if (!copy) return;
  const auto recover = [this, copy] {
    load({.path = copy->project_file(), .modified = true, .recovered = copy});
  };
  const auto discard = [this, copy] {
    copy->remove();
    offer_recovery();
  };
  ask(&window_, tr("Recover unsaved work on %1?").arg(copy->title()),
      tr("Revisage did not close normally. It kept your changes up to %1.")
          .arg(QLocale().toString(copy->saved_at(), QLocale::ShortFormat)),
      {{tr("Recover"), recover}, {tr("Discard"), discard}, {tr("Later")}});
}

void ProjectFiles::load(Opening opening) {
  session_.errands.cancel_all();
  const QString name = to_qt((opening.project ? opening.project->video : opening.path).filename());
  session_.errands.run(
      tr("Opening %1").arg(opening.recovered ? opening.recovered->title() : name),
      [this, opening = std::move(opening)](const Job& job) { load_in_background(job, opening); });
}

void ProjectFiles::load_in_background(const Job& job, Opening opening) {
  if (!opening.project && is_project_path(opening.path)) {
    opening.project = read_project(opening.path);
    relink_beside(*opening.project, opening.path);
  }
  if (opening.project && is_missing(opening.project->video)) {
    job.deliver([this, opening] { ask_for_video(opening); });
    return;
  }
  const fs::path path = opening.project ? opening.project->video : opening.path;
  const VideoFrame first = Video::peek(path);
  job.deliver([this, picture = to_image(first.picture(first.size()))] { Q_EMIT glimpsed(picture); });
  const std::shared_ptr<const Video> video = Video::open(path, job.task);
  if (opening.project) opening.project->check_matches(*video);
  job.deliver([this, opening, video] {
    const auto take_over = [this, opening, video] { install(opening, video); };
    opening.carried_revision == session_.document.revision() ? take_over() : when_safe_to_close(take_over);
  });
}

void ProjectFiles::ask_for_video(const Opening& opening) {
  const QString name = to_qt(opening.project->video.filename());
  const auto locate = [=, this] {
    ask_for_file(
        &window_,
        {FilePrompt::Kind::open, tr("Locate %1").arg(name), media_filter(), opening.path.parent_path()},
        [this, opening](const fs::path& video) {
          Opening relinked = opening;
          relink(*relinked.project, video);
          relinked.modified = true;
          load(relinked);
        });
  };
  ask(&window_, tr("The video %1 is missing.").arg(name),
      tr("The project expects it in %1.").arg(to_qt(opening.project->video.parent_path())),
      {{tr("Locate…"), locate}, {tr("Cancel")}});
}

void ProjectFiles::install(const Opening& opening, const std::shared_ptr<const Video>& video) {
  const fs::path file = opening.recovered ? opening.recovered->original_file()
                        : opening.project ? opening.path
                                          : fs::path();
  session_.document.open(video, opening.project.value_or(Project::for_video(*video)), file, opening.modified);
  if (opening.recovered) session_.autosave.adopt(opening.recovered);
  Preferences().add_recent_file(session_.document.namesake());
}

void ProjectFiles::save(const Then& then) {
  session_.document.file().empty() ? save_as(then) : write(session_.document.file(), then);
}

void ProjectFiles::save_as(const Then& then) {
  const Document& document = session_.document;
  const fs::path usual = suggested_file(document.project().video).replace_extension(project_extension);
  const FilePrompt prompt{FilePrompt::Kind::save, tr("Save Project"),
                          tr("Projects (*%1)").arg(project_extension),
                          document.file().empty() ? usual : document.file()};
  ask_for_file(&window_, prompt, [this, then](const fs::path& file) {
    // Any other name could be the video's own, and would not open as a project either.
    if (is_project_path(file)) {
      write(file, then);
    } else {
      session_.report_problem(
          tr("%1: not saved, since a project's name must end in %2").arg(to_qt(file), project_extension));
    }
  });
}

void ProjectFiles::write(const fs::path& file, const Then& then) {
  const Document& document = session_.document;
  saver_.start_next([this, file, then, project = document.project(), revision = document.revision(),
                     video = document.video()](const Job& job) {
    write_project(file, project);
    job.deliver([=, this] {
      Preferences().add_recent_file(file);
      if (video != session_.document.video()) return;
      session_.document.note_saved(file, revision);
      if (then) when_safe_to_close(then);
    });
  });
}

void ProjectFiles::when_safe_to_close(const Then& then) {
  const Document& document = session_.document;
  if (!document.is_modified()) {
    then();
    return;
  }
  ask(&window_, tr("Save your work on %1?").arg(to_qt(document.namesake().filename())),
      tr("Changes that are not saved will be lost."),
      {{tr("Save"), [this, then] { save(then); }}, {tr("Discard"), then}, {tr("Cancel")}});
}

}  // namespace revisage
