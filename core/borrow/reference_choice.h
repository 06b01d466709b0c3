#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/borrow/mesh_guide.h"

namespace revisage {

/// The other frames of `notes` (consecutive, and including `target`) that `is_offered` accepts. A frame
/// beyond a cut is a candidate only if the whole scene matches, as when an edit returns to the same camera.
std::vector<Candidate> candidates_among(std::span<const FrameNotes* const> notes, int target,
                                        const std::function<bool(const FrameNotes&)>& is_offered);

/// Whether two frames show the same scene from the same place.
bool is_same_scene(const FrameNotes& a, const FrameNotes& b);

struct Reference {
  Pairing pairing;
  float error = 0;  ///< The squared error to expect, judged by the sketches.
};

/// Picks up to `count` candidates, each the one that adds most to what the others show of the hole: pixels in
/// sight, from a frame that matches around the hole, with a like pose and expression. The best comes first.
std::vector<Reference> choose_references(const MeshGuide& guide, const FrameNotes& target,
                                         const HoleWindow& window, const cv::Mat1f& known,
                                         std::span<const Candidate> candidates, int count);

}  // namespace revisage
