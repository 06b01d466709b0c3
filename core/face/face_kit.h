#pragma once

#include <utility>

#include "core/face/appearance.h"
#include "core/face/landmarker.h"

namespace revisage {

/// A face model with all that is derived from it. Immutable, and safe to share between threads.
struct FaceKit {
  FaceKit(FaceModel face_model, LandmarkFiles files)
      : model(std::move(face_model)),
        appearance(model),
        uv(model.chart, FaceModel::texture_side),
        landmark_files(std::move(files)) {}

  FaceModel model;
  Appearance appearance;
  UvMapping uv;  ///< Of the size that the model's textures and the networks have.
  LandmarkFiles landmark_files;
};

}  // namespace revisage
