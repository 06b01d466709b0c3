#include "core/project/project_changes.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/base/hash.h"
#include "core/pipeline/overlay_groups.h"
#include "core/pipeline/remover.h"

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
    hashes[correction.frame] = Hash().add(hashes[correction.frame]).add(correction.fingerprint()).value();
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

struct Marks {
  std::vector<bool> changed;
  /// An overlay is worked out from all the frames that have its mask, and a pin widens the search for faces.
  std::vector<bool> reanalysed;
};

/// The frames that a layer borrows from however far away they are.
std::vector<int> far_references(const Layer& layer, FrameRange clip) {
  std::vector<int> frames = layer.fill.pinned_references;
  for (const CleanPlate& plate : layer.fill.plates) frames.push_back(plate.frame);
  std::erase_if(frames, [&](int frame) { return !clip.contains(frame); });
  return frames;
}

void mark_differences(const Project& project, const Layer& was, const Layer& is, Marks& marks) {
  const bool same_settings = settings_of(was) == settings_of(is);
  if (same_settings && was.keyframes == is.keyframes && was.span == is.span && was.edge == is.edge) return;
  if (!same_settings) {
    for (const Layer* layer : {&was, &is}) {
      for (const int frame : far_references(*layer, project.all_frames())) marks.reanalysed[frame] = true;
    }
  }
  const SharedMasks old_masks = project.masks_of(was);
  const SharedMasks new_masks = project.masks_of(is);
  const MaskGroups old_groups(old_masks, project.frame_count);
  const MaskGroups new_groups(new_masks, project.frame_count);
  const bool looks_for_overlay = is.role == Layer::Role::remove && !is.fill.exact;
  std::uint64_t last_unchanged = 0;
  bool regrouped = false;
  for (int frame = 0; frame < project.frame_count; ++frame) {
    const std::uint64_t mask = new_masks->fingerprint(frame);
    const bool changed = mask != old_masks->fingerprint(frame) || (mask != 0 && !same_settings);
    const bool starts_run = std::exchange(last_unchanged, changed ? 0 : mask) != mask;
    if (changed) marks.changed[frame] = true;
    if (changed || mask == 0 || !looks_for_overlay) continue;
    if (starts_run || frame % MaskGroups::block_frames == 0) {
      regrouped = old_groups.fingerprint(frame) != new_groups.fingerprint(frame);
    }
    if (regrouped) marks.reanalysed[frame] = true;
  }
}

std::vector<FrameRange> within_reach(const Marks& marks, const Project& after) {
  std::vector<bool> either(marks.changed.size());
  for (std::size_t frame = 0; frame < either.size(); ++frame)
    either[frame] = marks.changed[frame] || marks.reanalysed[frame];
  std::vector<bool> reached(either.size());
  const auto mark = [&](std::vector<bool>& frames, FrameRange range) {
    range = range.intersected(after.all_frames());
    if (!range.empty()) std::fill_n(frames.begin() + range.first, range.size(), true);
  };
  for (const FrameRange& run : runs_of(either)) mark(reached, Remover::affected_by(run, after.quality));
  std::vector<bool> stale = reached;
  for (const Layer& layer : after.layers) {
    const auto is_reached = [&](int frame) -> bool { return reached[frame]; };
    if (layer.visible && std::ranges::any_of(far_references(layer, after.all_frames()), is_reached))
      mark(stale, layer.span);
  }
  return runs_of(stale);
}

}  // namespace

EditedFrames edited_frames(const Project& before, const Project& after) {
  if (before.quality != after.quality || is_reordered(before, after))
    return {{after.all_frames()}, {after.all_frames()}};

  Marks marks{std::vector<bool>(after.frame_count), std::vector<bool>(after.frame_count)};
  std::set<int> ids;
  for (const Project* project : {&before, &after}) {
    for (const Layer& layer : project->layers) ids.insert(layer.id);
  }
  for (const int id : ids) mark_differences(after, in_effect(before, id), in_effect(after, id), marks);

  std::vector<std::pair<int, std::uint64_t>> corrected;
  std::ranges::set_symmetric_difference(corrections_by_frame(before), corrections_by_frame(after),
                                        std::back_inserter(corrected));
  for (const auto& [frame, hash] : corrected) marks.changed[frame] = true;
  return {runs_of(marks.changed), within_reach(marks, after)};
}

}  // namespace revisage
