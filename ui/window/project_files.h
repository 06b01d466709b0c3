#pragma once

#include <QImage>

#include "ui/session/session.h"

class QWidget;

namespace revisage {

/// Opening, saving, relinking and recovering, with the questions that go with them. Files are read and
/// written in the background, and the open document stays until its successor is known to be good.
class ProjectFiles : public QObject {
  Q_OBJECT

 public:
  using Then = std::function<void()>;

  ProjectFiles(Session& session, QWidget& window);

  /// A video or a project.
  void open(const std::filesystem::path& path);
  void ask_to_open();
  void open_sample();
  void ask_to_relink();
  void offer_recovery();

  void save(const Then& then = {});
  void save_as(const Then& then = {});

  /// Calls `then` once the user has saved their work or given it up.
  void when_safe_to_close(const Then& then);

 Q_SIGNALS:
  /// The first picture of a video that is still being indexed.
  void glimpsed(const QImage& picture);

 private:
  struct Opening {
    std::filesystem::path path;  ///< Of the project, or of the video if there is none.
    std::optional<Project> project;
    bool modified = false;
    std::shared_ptr<RecoveryCopy> recovered;
    std::optional<int> carried_revision;  ///< Of the open document, if its work goes along.
  };

  void load(Opening opening);
  void load_in_background(const Job& job, Opening opening);
  void ask_for_video(const Opening& opening);
  void install(const Opening& opening, const std::shared_ptr<const Video>& video);
  void write(const std::filesystem::path& file, const Then& then);

  Session& session_;
  QWidget& window_;

  Worker saver_;
};

}  // namespace revisage
