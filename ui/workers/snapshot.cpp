#include "ui/workers/snapshot.h"

#include <algorithm>
#include <utility>

#include "core/pipeline/remover.h"
#include "core/project/project_job.h"

namespace revisage {

Snapshot::Snapshot(Project project, std::shared_ptr<const Video> video, Resources resources)
    : project_(std::move(project)),
      job_(job_for(project_, std::move(video))),
      resources_(std::move(resources)),
      lacks_tracks_(!missing_tracks(project_).empty()) {}

Snapshot::~Snapshot() = default;

std::optional<int> Snapshot::index_of(int layer_id) const {
  const std::vector<const Layer*> layers = removal_layers(project_);
  const auto found = std::ranges::find(layers, layer_id, &Layer::id);
  if (found == layers.end()) return {};
  return found - layers.begin();
}

const Remover& Snapshot::remover() const {
  const std::scoped_lock lock(mutex_);
  if (!remover_) remover_ = std::make_unique<const Remover>(job_, resources_);
  return *remover_;
}

}  // namespace revisage
