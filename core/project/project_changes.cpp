#include "core/project/project_changes.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/hash.h"

namespace revisage {
namespace {

std::uint64_t settings_of(const Layer& layer) {
  const RemovalLayer& fill = layer.fill;
  Hash hash;
  hash.add(layer.role).add(fill.method).add(fill.exact).add(fill.matte.string());
  for (const int frame : fill.pinned_references) hash.add("pinned").add(frame);
  for (const int frame : fill.excluded_references) hash.add("excluded").add(frame);
  for (const CleanPlate& plate : fill.plates) hash.add(plate.frame).add(plate.picture.string());
  return hash.value();
}

std::map<int, std::uint64_t> corrections_by_frame(const Project& project) {
  std::map<int, std::uint64_t> hashes;
  for (const FaceCorrection& correction : project.face_corrections) {
    Hash hash;
    hash.add(hashes[correction.frame]).add(correction.kind).add(correction.landmark);
    hash.add(correction.face.x).add(correction.face.y).add(correction.face.width).add(correction.face.height);
    hashes[correction.frame] = hash.add(correction.position.x).add(correction.position.y).value();
  }
  return hashes;
}

/// Whether the layers that both projects have lie in another order, which changes what covers what.
bool is_reordered(const Project& before, const Project& after) {
  const Layer* previous = nullptr;
  for (const Layer& layer : before.layers) {
    const Layer* twin = after.find_layer(layer.id);
    if (twin == nullptr) continue;
    if (previous != nullptr && twin < previous) return true;
    previous = twin;
  }
  return false;
}

const Layer& in_effect(const Project& project, int id) {
  static const Layer nothing;
  const Layer* layer = project.find_layer(id);
  return layer != nullptr && layer->visible ? *layer : nothing;
}

std::vector<FrameRange> runs_of(const std::vector<bool>& marked) {
  std::vector<FrameRange> runs;
  for (int frame = 0; frame < std::ssize(marked); ++frame) {
    if (!marked[frame]) continue;
    if (runs.empty() || runs.back().last != frame - 1) runs.push_back({frame, frame});
    runs.back().last = frame;
  }
  return runs;
}

}  // namespace

std::vector<FrameRange> edited_frames(const Project& before, const Project& after) {
  if (before.quality != after.quality || is_reordered(before, after)) return {after.all_frames()};

  std::vector<bool> edited(after.frame_count);
  std::set<int> ids;
  for (const Project* project : {&before, &after}) {
    for (const Layer& layer : project->layers) ids.insert(layer.id);
  }
  for (const int id : ids) {
    const Layer& was = in_effect(before, id);
    const Layer& is = in_effect(after, id);
    const bool same_settings = settings_of(was) == settings_of(is);
    if (same_settings && was.keyframes == is.keyframes && was.span == is.span && was.edge == is.edge)
      continue;
    const SharedMasks old_masks = before.masks_of(was);
    const SharedMasks new_masks = after.masks_of(is);
    for (int frame = 0; frame < after.frame_count; ++frame) {
      const std::uint64_t mask = new_masks->fingerprint(frame);
      if (mask != old_masks->fingerprint(frame) || (mask != 0 && !same_settings)) edited[frame] = true;
    }
  }

  std::vector<std::pair<int, std::uint64_t>> corrected;
  std::ranges::set_symmetric_difference(corrections_by_frame(before), corrections_by_frame(after),
                                        std::back_inserter(corrected));
  for (const auto& [frame, hash] : corrected) edited[frame] = true;
  return runs_of(edited);
}

}  // namespace revisage
