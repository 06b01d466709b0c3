#pragma once

#include "core/face/face_model.h"
#include "core/face/landmarker.h"
#include "core/training/training_set.h"

namespace revisage {

/// Learns the 3DMM. Expression comes from how each person varies and from ICT-FaceKit's blend shapes (in
/// `ict_folder`, which may be empty), identity from how people differ, and texture from frontal faces with
/// their light taken out. Held-out people are not used.
FaceModel learn_face_model(const std::vector<TrainingFile>& files, const std::filesystem::path& ict_folder,
                           Landmarker& landmarker, const Task& task);

}  // namespace revisage
