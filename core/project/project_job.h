#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/project/project.h"

namespace revisage {

/// The layers that remove something, in the order of RemovalJob::layers.
std::vector<const Layer*> removal_layers(const Project& project);

/// The project as it stands: frames whose tracks are still missing have no mask.
RemovalJob job_for(const Project& project, std::shared_ptr<const Video> video);

struct MissingTrack {
  int layer_id = 0;
  TrackRequest request;
};

/// What is still to be tracked in the visible layers.
std::vector<MissingTrack> missing_tracks(const Project& project);

/// The job with every missing track made first.
RemovalJob complete_job(Project project, std::shared_ptr<const Video> video, const Resources& resources,
                        const Task& task);

/// Points the project at a video that was moved. Mattes and plates that moved with it are found too.
void relink(Project& project, const std::filesystem::path& video);

/// If the video is missing and a file of its name lies beside the project file, relinks to that.
void relink_beside(Project& project, const std::filesystem::path& project_file);

}  // namespace revisage
