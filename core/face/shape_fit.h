#pragma once

#include <span>
#include <vector>

#include "core/face/face_model.h"

namespace revisage {

/// Landmarks, and how far each was in sight: 1 in the clear, 0 under a mask, above 1 where the user placed
/// it.
struct Observation {
  Landmarks points;
  std::vector<float> seen = std::vector<float>(landmark_count, 1);
};

struct FaceFit {
  FaceCoefficients coefficients;
  Landmarks points;  ///< The model's shape, plus what it misses of the landmarks that were in sight.
  float error = 0;   ///< The model's RMS distance from those landmarks, in eye distances.
  float hidden = 0;  ///< The share of the landmarks that were not in sight.
};

/// The pose that brings `shape` nearest to `points`, whose depth is first shifted to suit it.
Pose align(const Landmarks& shape, Landmarks& points, std::span<const float> weights);

/// Fits pose and expression to one frame, starting from `start`; and identity too, if asked.
FaceFit fit_shape(const FaceModel& model, Observation observation, const FaceCoefficients& start,
                  bool fit_identity);

/// Fits the consecutive frames of one face together: one identity, and an expression that changes no more
/// than the landmarks in sight demand. What one frame hides is thereby taken from those around it.
std::vector<FaceFit> fit_track(const FaceModel& model, std::vector<Observation> observations);

}  // namespace revisage
