#include "core/pipeline/layer_references.h"

#include <algorithm>

#include "core/borrow/lingering_mark.h"
#include "core/pipeline/plates.h"

namespace revisage {
namespace {

constexpr std::size_t plates_in_memory = 3;
constexpr int invention_grid = 32;
constexpr int calm_frames = 4;

int reference_count(Quality quality) {
  return quality == Quality::draft ? 3 : quality == Quality::standard ? 8 : 20;
}

/// The frames on both sides of a hole's jump after a calm, such as the short gap between two captions.
std::set<int> frames_beside_jumps(const NotesInReach& reach) {
  std::set<int> frames;
  int calm = 0;
  for (const FrameNotes* notes : reach.frames) {
    if (notes->hole_jumps && calm >= calm_frames) frames.insert({notes->frame - 1, notes->frame});
    calm = notes->hole_jumps ? 0 : calm + 1;
  }
  return frames;
}

}  // namespace

LayerReferences::LayerReferences(const RemovalJob& job, const ClipNotes& notes, const JobFootage& footage)
    : job_(job), notes_(notes), footage_(footage), plates_(plates_in_memory) {}

std::shared_ptr<const MaskedFrame> LayerReferences::plate_picture(const CleanPlate& plate,
                                                                  const Task& task) const {
  return plates_.get(plate.picture, task, [&] {
    return StoredFrame(wholly_known(read_plate(plate.picture, job_.video->size())));
  });
}

void LayerReferences::pin(int pinned, int frame, NotesInReach& reach, std::vector<Candidate>& candidates,
                          const Task& task) const {
  if (pinned < 0 || pinned >= job_.video->frame_count()) return;
  const auto offered = std::ranges::find(candidates, pinned,
                                         [](const Candidate& candidate) { return candidate.notes->frame; });
  if (offered != candidates.end()) {
    offered->pinned = true;
    return;
  }
  const NotesInReach far = notes_.of_chunk(pinned / chunk_length, task);
  if (!is_same_scene(far.at(pinned), reach.at(frame))) return;
  reach.owners.push_back(far.owners.front());
  candidates.push_back({&far.at(pinned), {}, std::abs(pinned - frame), true});
}

/// A layer may end before the thing that it removes does, and the frames beyond would then put it back.
FrameRange LayerReferences::without_lingering_mark(const RemovalLayer& layer, int frame, FrameRange reach,
                                                   const Task& task) const {
  FrameRange masked = reach;
  while (masked.first < frame && layer.masks->fingerprint(masked.first) == 0) ++masked.first;
  while (masked.last > frame && layer.masks->fingerprint(masked.last) == 0) --masked.last;
  const auto lingers = [&](int end, int direction) {
    // The nearest frame of the bank, which is at hand; else the very next.
    const int stride = ReferenceSpacing::for_frames_of(job_.video->size()).stride;
    const int in_bank = (direction > 0 ? end + stride : end - 1) / stride * stride;
    const int beyond = reach.contains(in_bank) ? in_bank : end + direction;
    if (!reach.contains(end + direction)) return false;
    const Mask mask = layer.masks->at(frame);
    const cv::Rect area = expanded(mask.bounds, 1) & cv::Rect({}, job_.video->size());
    return shows_same_mark(footage_.prepared(frame, task)->picture().colour(area),
                           footage_.prepared(beyond, task)->picture().colour(area), mask.within(area));
  };
  return {lingers(masked.first, -1) ? masked.first : reach.first,
          lingers(masked.last, 1) ? masked.last : reach.last};
}

Gathering LayerReferences::gathering_for(const RemovalLayer& layer, int frame, NotesInReach& reach,
                                         const Task& task) const {
  std::set<int> pinned(layer.pinned_references.begin(), layer.pinned_references.end());
  pinned.erase(frame);
  for (const CleanPlate& plate : layer.plates) pinned.insert(plate.frame);
  const std::set<int> excluded(layer.excluded_references.begin(), layer.excluded_references.end());
  const std::set<int> beside_jumps = frames_beside_jumps(reach);
  const FrameRange usable =
      without_lingering_mark(layer, frame, {reach.frames.front()->frame, reach.frames.back()->frame}, task);
  const auto spacing = ReferenceSpacing::for_frames_of(job_.video->size());
  std::vector<Candidate> candidates = candidates_among(reach.frames, frame, [&](const FrameNotes& notes) {
    return pinned.contains(notes.frame) ||
           (usable.contains(notes.frame) && !excluded.contains(notes.frame) &&
            (spacing.offers(notes.frame, frame) || beside_jumps.contains(notes.frame)));
  });
  for (const int other : pinned) pin(other, frame, reach, candidates, task);

  const auto load = [this, &layer, task](const Candidate& candidate) {
    const auto plate = std::ranges::find(layer.plates, candidate.notes->frame, &CleanPlate::frame);
    return plate == layer.plates.end() ? footage_.frame(candidate.notes->frame, task)
                                       : plate_picture(*plate, task);
  };
  const auto invent = [this, task](const FrameNotes& key, cv::Rect area) {
    // On a grid, so that a hole which changes a little finds its fill made already.
    const cv::Point first = area.tl() / invention_grid;
    const cv::Point last = area.br() / invention_grid;
    return invented_.get({key.frame, first.x, first.y, last.x, last.y}, task, [&] {
      return InventedFrame(*footage_.frame(key.frame, task), key,
                           expanded({first * invention_grid, last * invention_grid}, invention_grid / 2),
                           task);
    });
  };
  return {footage_.frame(frame, task),   &reach.at(frame), std::move(candidates),          load,
          reference_count(job_.quality), &textures_,       job_.quality != Quality::draft, invent};
}

}  // namespace revisage
