#include "ui/session/autosave.h"

#include <QDir>
#include <QFile>
#include <QStandardPaths>
#include <QUuid>
#include <utility>

#include "core/base/atomic_file.h"
#include "core/project/project_file.h"
#include "ui/common/conversions.h"

namespace revisage {
namespace {

constexpr int delay_milliseconds = 1500;

QDir recovery_folder() {
  const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                    "/revisage/recovery");
  folder.mkpath(".");
  return folder;
}

}  // namespace

RecoveryCopy::RecoveryCopy() : RecoveryCopy(QUuid::createUuid().toString(QUuid::Id128)) {}

RecoveryCopy::RecoveryCopy(const QString& name)
    : stem_(to_path(recovery_folder().filePath(name)).string()),
      lock_(recovery_folder().filePath(name + ".lock")) {
  lock_.setStaleLockTime(0);  // Only the death of its owner frees it, however long they work.
  lock_.tryLock();
}

std::shared_ptr<RecoveryCopy> RecoveryCopy::find_abandoned() {
  for (const QFileInfo& file :
       recovery_folder().entryInfoList({QString("*") + project_suffix}, QDir::Files, QDir::Time)) {
    std::shared_ptr<RecoveryCopy> copy(new RecoveryCopy(file.completeBaseName()));
    if (copy->lock_.isLocked()) return copy;
  }
  return nullptr;
}

std::filesystem::path RecoveryCopy::original_file() const {
  QFile origin(to_qt(stem_ + origin_suffix));
  if (!origin.open(QFile::ReadOnly)) return {};
  const std::filesystem::path path = origin.readAll().toStdString();
  return path.is_absolute() ? path : std::filesystem::path();
}

QString RecoveryCopy::title() const {
  QFile origin(to_qt(stem_ + origin_suffix));
  return origin.open(QFile::ReadOnly) ? QFileInfo(QFile::decodeName(origin.readAll())).fileName() : QString();
}

QDateTime RecoveryCopy::saved_at() const {
  return QFileInfo(to_qt(project_file())).lastModified();
}

void RecoveryCopy::write(const Project& project, const std::filesystem::path& original_file) const {
  write_file(stem_ + origin_suffix,
             (original_file.empty() ? project.video.filename() : original_file).string());
  write_project(project_file(), project);
}

void RecoveryCopy::remove() const {
  for (const char* suffix : {project_suffix, origin_suffix}) QFile::remove(to_qt(stem_ + suffix));
}

Autosave::Autosave(const Document& document) : document_(document), copy_(std::make_shared<RecoveryCopy>()) {
  delay_.setSingleShot(true);
  delay_.setInterval(delay_milliseconds);
  connect(&delay_, &QTimer::timeout, this, &Autosave::save);
  connect(&document, &Document::updated, this, &Autosave::on_updated);
  connect(&*worker_, &Worker::failed, this, [this](const QString& message) {
    if (!std::exchange(has_failed_, true)) Q_EMIT failed(tr("Autosave failed. %1").arg(message));
  });
}

Autosave::~Autosave() {
  worker_.reset();
  if (!document_.is_modified()) copy_->remove();
}

void Autosave::adopt(std::shared_ptr<RecoveryCopy> copy) {
  worker_->start_next([old = std::exchange(copy_, std::move(copy))](const Job&) { old->remove(); });
  saved_revision_ = 0;
}

void Autosave::on_updated() {
  if (document_.is_modified()) {
    // Not restarted, so that steady work is saved too.
    if (saved_revision_ != document_.revision() && !delay_.isActive()) delay_.start();
    return;
  }
  delay_.stop();
  if (std::exchange(saved_revision_, -1) != -1)
    worker_->start_next([copy = copy_](const Job&) { copy->remove(); });
}

void Autosave::save() {
  saved_revision_ = document_.revision();
  worker_->start_next(
      [this, copy = copy_, project = document_.project(), file = document_.file()](const Job& job) {
        copy->write(project, file);
        job.deliver([this] {
          has_failed_ = false;
          Q_EMIT saved();
        });
      });
}

}  // namespace revisage
