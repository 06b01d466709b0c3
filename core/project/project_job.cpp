#include "core/project/project_job.h"

#include <utility>

#include "core/project/project_format.h"
#include "core/project/project_tracks.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool has_effect(const Layer& layer, Layer::Role role) {
  return layer.visible && layer.role == role && !layer.keyframes.all().empty();
}

}  // namespace

std::vector<const Layer*> removal_layers(const Project& project) {
  std::vector<const Layer*> layers;
  for (const Layer& layer : project.layers) {
    if (has_effect(layer, Layer::Role::remove)) layers.push_back(&layer);
  }
  return layers;
}

RemovalJob job_for(const Project& project, std::shared_ptr<const Video> video) {
  RemovalJob job{
      .video = std::move(video), .face_corrections = project.face_corrections, .quality = project.quality};
  for (const Layer* layer : removal_layers(project)) {
    job.layers.push_back(layer->fill);
    job.layers.back().masks = project.masks_of(*layer);
  }
  std::vector<SharedMasks> protecting;
  for (const Layer& layer : project.layers) {
    if (has_effect(layer, Layer::Role::protect)) protecting.push_back(project.masks_of(layer));
  }
  if (!protecting.empty()) job.protected_pixels = united_masks(std::move(protecting));
  return job;
}

std::vector<MissingTrack> missing_tracks(const Project& project) {
  std::vector<MissingTrack> missing;
  for (const Layer& layer : project.layers) {
    if (!layer.visible) continue;
    for (const TrackRequest& request : layer.keyframes.missing_tracks(layer.span))
      missing.push_back({layer.id, request});
  }
  return missing;
}

RemovalJob complete_job(Project project, std::shared_ptr<const Video> video, const Resources& resources,
                        const Task& task) {
  // A track that ends early leaves more to its neighbour, so one pass may not do.
  for (auto missing = missing_tracks(project); !missing.empty(); missing = missing_tracks(project)) {
    for (const auto& [layer_id, request] : missing) {
      Keyframes& keyframes = project.find_layer(layer_id)->keyframes;
      keyframes = keyframes.with_track(request, make_track(video, request, resources, task));
    }
  }
  return job_for(project, std::move(video));
}

void relink(Project& project, const fs::path& video) {
  const fs::path old_folder = project.video.parent_path();
  project.video = fs::absolute(video);
  const auto follow = [&](fs::path& file) {
    if (file.empty() || is_there(file)) return;
    for (const fs::path& name : {file.lexically_proximate(old_folder), file.filename()}) {
      if (const fs::path moved = (project.video.parent_path() / name).lexically_normal(); is_there(moved)) {
        file = moved;
        return;
      }
    }
  };
  for (Layer& layer : project.layers) {
    follow(layer.fill.matte);
    for (CleanPlate& plate : layer.fill.plates) follow(plate.picture);
  }
}

void relink_beside(Project& project, const fs::path& project_file) {
  const fs::path beside = project_format::base_folder(project_file) / project.video.filename();
  if (!is_there(project.video) && is_there(beside)) relink(project, beside);
}

}  // namespace revisage
