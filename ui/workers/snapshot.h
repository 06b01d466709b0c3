#pragma once

#include <memory>
#include <mutex>

#include "core/project/project.h"

namespace revisage {

class Remover;

/// The project at one moment, as background work sees it. Safe to share between threads.
class Snapshot {
 public:
  Snapshot(Project project, std::shared_ptr<const Video> video, Resources resources);
  ~Snapshot();

  const Project& project() const { return project_; }
  const RemovalJob& job() const { return job_; }
  const Resources& resources() const { return resources_; }

  /// While tracks are missing, the export will have masks that this lacks.
  bool lacks_tracks() const { return lacks_tracks_; }

  /// The place in job().layers of the layer with this id, if it has one.
  std::optional<int> index_of(int layer_id) const;

  /// Made on first use, so not for the GUI thread.
  const Remover& remover() const;

 private:
  Project project_;
  RemovalJob job_;
  Resources resources_;
  bool lacks_tracks_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const Remover> remover_;
};

}  // namespace revisage
