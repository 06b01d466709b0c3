#include "core/borrow/hole_evidence.h"

#include <algorithm>
#include <map>

namespace revisage {
namespace {

constexpr int neighbour_reach = 2;  // The paper's references: -2, -1, +1 and +2.
constexpr std::size_t far_face_count = 3;
constexpr float mirror_error = 0.002F;
constexpr float neighbour_error = 0.003F;

using Sources = std::map<const FrameNotes*, std::shared_ptr<const MaskedFrame>>;

/// In the order of the clip, in which decoding is quickest.
Sources load_sources(const Gathering& gathering, const std::vector<Reference>& references) {
  std::vector<Candidate> wanted;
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
  if (guide.faces().empty()) return references;
  for (const Reference& reference : chosen) {
    if (reference.pairing.candidate.frames_away > neighbour_reach && references.size() < far_face_count)
      references.push_back(reference);
  }
  for (const Candidate& candidate : gathering.candidates) {
    if (candidate.frames_away > neighbour_reach) continue;
    const auto known = std::ranges::find(chosen, candidate.notes,
                                         [](const Reference& r) { return r.pairing.candidate.notes; });
    references.push_back(known != chosen.end() ? *known
                                               : Reference{guide.pair_with(candidate), neighbour_error});
  }
  return references;
}

}  // namespace

HoleEvidence gather_evidence(const FaceKit& kit, const Gathering& gathering, HoleWindow window,
                             const Task& task) {
  HoleEvidence evidence{std::move(window), gathering.frame};
  const cv::Size size = evidence.window.size;
  evidence.input = view_of(*gathering.frame, evidence.window.frame_from_window, size);
  const MeshGuide guide(kit, *gathering.notes, evidence.window);
  const std::vector<Reference> chosen =
      choose_references(guide, *gathering.notes, evidence.window, known_of(evidence.input),
                        gathering.candidates, gathering.reference_count);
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

  for (int index = 0; index < std::ssize(guide.faces()); ++index) {
    FaceEvidence face{guide.faces()[index], guide.head_share().clone()};
    face.share.setTo(0, guide.owners() != index);
    for (const auto& [pairing, error] : for_faces) {
      const FrameNotes* notes = pairing.candidate.notes;
      if (pairing.faces[index].notes)
        face.others.push_back({notes->frame, sources.at(notes), pairing.faces[index].notes, error});
    }
    evidence.faces.push_back(std::move(face));
  }
  return evidence;
}

}  // namespace revisage
