#include "core/borrow/hole_evidence.h"

#include <algorithm>
#include <map>

namespace revisage {
namespace {

constexpr int neighbour_reach = 2;  // The paper's references: -2, -1, +1 and +2.
constexpr std::size_t far_face_count = 3;
constexpr int key_spacing = 128;
constexpr int sparsest_bank = 8;
constexpr int least_unseen_pixels = 12;
constexpr float key_error = 0.001F;
constexpr float mirror_error = 0.002F;
constexpr float neighbour_error = 0.003F;

using Sources = std::map<const FrameNotes*, std::shared_ptr<const MaskedFrame>>;

/// In the order of the clip, in which decoding is quickest.
Sources load_sources(const Gathering& gathering, const std::vector<Reference>& references) {
  std::vector<Candidate> wanted;
  wanted.reserve(references.size());
  for (const Reference& reference : references) wanted.push_back(reference.pairing.candidate);
  std::ranges::stable_sort(wanted, {}, [](const Candidate& candidate) { return candidate.notes->frame; });
  Sources sources;
  for (const Candidate& candidate : wanted) sources[candidate.notes] = gathering.load(candidate);
  return sources;
}

/// The best of the chosen references, and the neighbouring frames.
std::vector<Reference> face_references(const MeshGuide& guide, const Gathering& gathering,
                                       const std::vector<Reference>& chosen) {
  std::vector<Reference> references;
  if (guide.faces().empty() || !gathering.with_other_faces) return references;
  for (const Reference& reference : chosen) {
    if (!reference.pairing.is_background && reference.pairing.candidate.frames_away > neighbour_reach &&
        references.size() < far_face_count)
      references.push_back(reference);
  }
  for (const Candidate& candidate : gathering.candidates) {
    if (candidate.frames_away > neighbour_reach) continue;
    const auto known = std::ranges::find(chosen, candidate.notes,
                                         [](const Reference& r) { return r.pairing.candidate.notes; });
    references.push_back(known != chosen.end() && !known->pairing.is_background
                             ? *known
                             : Reference{guide.pair_with(candidate), neighbour_error});
  }
  return references;
}

bool has_unseen_background(const MeshGuide& guide, const HoleEvidence& evidence) {
  const cv::Mat1b unseen = (known_of(over(evidence.input, evidence.borrowed.fusion.picture)) < 0.5F) &
                           (guide.head_share() < 0.95F);
  const HoleWindow& window = evidence.window;
  return cv::countNonZero(window.enlarged(unseen) & window.hole) >
         least_unseen_pixels * window.step() * window.step();
}

/// The key frames before and after the target. If the shot began since the last one, its first frame of the
/// bank stands in.
std::vector<Candidate> key_frames(const Gathering& gathering) {
  const int target = gathering.notes->frame;
  const int before = target / key_spacing * key_spacing;
  Candidate earliest{gathering.notes};
  std::vector<Candidate> keys;
  for (const Candidate& candidate : gathering.candidates) {
    const int frame = candidate.notes->frame;
    if (candidate.beyond_cut) continue;
    if (frame == before + key_spacing) keys.push_back(candidate);
    if (frame >= before && frame < earliest.notes->frame && frame % sparsest_bank == 0) earliest = candidate;
  }
  keys.push_back(earliest);
  return keys;
}

Borrowing invent(const Gathering& gathering, const MeshGuide& guide, const Aligner& aligner,
                 const HoleWindow& window) {
  Borrowing invented;
  for (Candidate key : key_frames(gathering)) {
    key.pinned = false;
    // The nearer key counts for more, and one that is about to be dropped for nothing.
    const float nearness = std::max(0.02F, 1 - static_cast<float>(key.frames_away) / key_spacing);
    invented.references.push_back(
        aligner.align({guide.pair_with(key), key_error}, gathering.invent(*key.notes, window.area)));
    invented.references.back().weight = nearness;
  }
  invented.fusion = fuse(invented.references, window.size);
  return invented;
}

}  // namespace

HoleEvidence gather_evidence(const FaceKit& kit, const Gathering& gathering, HoleWindow window,
                             const Task& task) {
  HoleEvidence evidence{std::move(window), gathering.notes->frame, gathering.frame};
  const cv::Size size = evidence.window.size;
  evidence.input = view_of(*gathering.frame, evidence.window.frame_from_window, size);
  const MeshGuide guide(kit, *gathering.notes, evidence.window);
  // A background changes less from frame to frame than a face, so fewer looks at it are as good.
  const int count = gathering.reference_count - (guide.faces().empty() ? gathering.reference_count / 4 : 0);
  const std::vector<Reference> chosen = choose_references(
      guide, *gathering.notes, evidence.window, known_of(evidence.input), gathering.candidates, count);
  const std::vector<Reference> for_faces = face_references(guide, gathering, chosen);
  std::vector<Reference> all = chosen;
  all.insert(all.end(), for_faces.begin(), for_faces.end());
  const Sources sources = load_sources(gathering, all);

  const Aligner aligner(guide, evidence.window, evidence.input);
  for (const Reference& reference : chosen) {
    task.throw_if_stopped();
    evidence.borrowed.references.push_back(
        aligner.align(reference, sources.at(reference.pairing.candidate.notes)));
  }
  evidence.borrowed.fusion = fuse(evidence.borrowed.references, size);
  if (!guide.faces().empty()) {
    evidence.mirrored.references.push_back(
        aligner.align({guide.pair_with_mirror(), mirror_error}, gathering.frame));
  }
  evidence.mirrored.fusion = fuse(evidence.mirrored.references, size);

  if (gathering.invent && has_unseen_background(guide, evidence))
    evidence.invented = invent(gathering, guide, aligner, evidence.window);

  for (int index = 0; index < std::ssize(guide.faces()); ++index) {
    FaceEvidence face{guide.faces()[index], guide.head_share().clone()};
    face.share.setTo(0, guide.owners() != index);
    face.points = mapped(face.face->fit.points, evidence.window.frame_from_window.inverse());
    face.uv_places = kit.uv.uv_positions(face.points, size);
    for (const auto& [pairing, error] : for_faces) {
      const FaceNotes* other = pairing.faces[index].notes;
      if (!other) continue;
      const Candidate& candidate = pairing.candidate;
      const auto unwrap = [&] {
        return kit.uv.unwrap(*sources.at(candidate.notes), other->fit.points).texture;
      };
      const bool shared = gathering.textures && !candidate.pinned;  // A plate is one layer's own.
      face.others.push_back(
          {candidate.notes->frame,
           shared ? *gathering.textures->get({candidate.notes->frame, other->track}, task, unwrap) : unwrap(),
           error});
    }
    evidence.faces.push_back(std::move(face));
  }
  return evidence;
}

}  // namespace revisage
