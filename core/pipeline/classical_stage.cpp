#include "core/pipeline/classical_stage.h"

#include <format>

#include <opencv2/imgproc.hpp>

#include "core/classical/exemplar_lle.h"
#include "core/classical/face_pictures.h"
#include "core/pipeline/classical_dictionary.h"

namespace revisage {
namespace {

constexpr int key_interval = 8;

/// The index of the same face in another frame, or -1.
int same_face(const FaceNotes& face, const FrameNotes& other) {
  const auto likeness = [&](const FaceNotes& candidate) {
    return overlap(bounds_of(face.fit.points), bounds_of(candidate.fit.points));
  };
  const auto best = std::ranges::max_element(other.faces, {}, likeness);
  return best != other.faces.end() && likeness(*best) > 0.3F ? static_cast<int>(best - other.faces.begin())
                                                             : -1;
}

bool is_in_shot(const NotesInReach& reach, int frame, int other) {
  if (other < reach.frames.front()->frame || other > reach.frames.back()->frame) return false;
  for (int between = std::min(frame, other) + 1; between <= std::max(frame, other); ++between) {
    if (reach.at(between).starts_shot) return false;
  }
  return true;
}

/// What is neither on a face nor borrowed, over the window's area.
cv::Mat3f background(const HoleEvidence& evidence, const cv::Mat1f& trust, const cv::Mat1f& on_face,
                     const Task& task) {
  const HoleWindow& window = evidence.window;
  const cv::Mat2f in_area =
      positions_of(Affine{.offset = -window.area.tl()} * window.frame_from_window, window.size);
  const cv::Mat1f open = warped(cv::Mat1f(cv::Mat1f(window.hole / 255).mul(1 - on_face)), in_area);
  const cv::Mat1b wanted((open > 0.05) & (trust < 0.7));
  const cv::Mat3f smooth = smooth_fill(evidence.input);
  if (cv::countNonZero(wanted) == 0) return window.enlarged(smooth);
  // Greedy patches may stray far from the truth, and differently in each frame. Their detail is kept, and
  // their broad shapes only in part.
  const cv::Mat3f patches = fill_by_exemplar_lle(evidence.input, wanted, task);
  cv::Mat3f broad;
  cv::GaussianBlur(patches - smooth, broad, {}, 2);
  return window.enlarged(patches - 0.5 * broad);
}

}  // namespace

MaskedImage ClassicalStage::carried_face(const Dictionary& dictionary, const FaceNotes& face,
                                         const FrameNotes& notes, const NotesInReach& reach,
                                         const Task& task) const {
  MaskedImage sum = MaskedImage::zeros(dictionary.view().size());
  float total = 0;
  const int before = notes.frame - notes.frame % key_interval;
  for (const int key : {before, before + key_interval}) {
    const float share = 1 - static_cast<float>(std::abs(notes.frame - key)) / key_interval;
    const int index = share > 0 && is_in_shot(reach, notes.frame, key) ? same_face(face, reach.at(key)) : -1;
    if (index < 0) continue;
    sum += share * *key_faces_.get({key, index, dictionary.view().side}, task, [&] {
      const KeyPoints points = key_points_of(reach.at(key).faces[index].fit.points);
      const PatchFill fill = complete_face(dictionary, *footage_.frame(key, task), points, {}, task).lle.fill;
      return weighted(fill.picture, cv::Mat1f::ones(fill.picture.size()));
    });
    total += share;
  }
  return total > 0 ? MaskedImage(sum / total) : MaskedImage();
}

MaskedImage ClassicalStage::face_over_area(const HoleEvidence& evidence, const FaceNotes& face,
                                           const FrameNotes& notes, const NotesInReach& reach,
                                           Inspection* inspection, const Task& task) const {
  const HoleWindow& window = evidence.window;
  const auto dictionary = load_dictionary(resources_, view_for(face.fit.points));
  const auto own_atoms = [&](const cv::Mat2f& places) {
    const Affine window_from_frame = window.frame_from_window.inverse();
    const cv::Mat2f in_window = map_pixels(
        [&](const cv::Vec2f& place) -> cv::Vec2f { return window_from_frame({place[0], place[1]}); }, places);
    std::vector<MaskedImage> atoms;
    for (const Borrowing* borrowing : {&evidence.borrowed, &evidence.mirrored}) {
      for (const AlignedReference& reference : borrowing->references)
        atoms.push_back(warped(reference.picture, in_window));
    }
    const bool stays_hidden = !notes.hole_jumps && footage_.frame_count() > 1;
    const MaskedImage carried =
        stays_hidden ? carried_face(*dictionary, face, notes, reach, task) : MaskedImage();
    if (!carried.empty()) atoms.push_back(carried);
    return atoms;
  };
  const KeyPoints points = key_points_of(face.fit.points);
  const CompletedFace completed = complete_face(*dictionary, *evidence.frame, points, own_atoms, task);
  if (inspection) {
    const std::string prefix = std::format("face-{}-", &face - notes.faces.data() + 1);
    for (auto& [name, picture] : pictures_of(completed, *dictionary, *evidence.frame, points)) {
      if (std::ranges::count(inspection->others, prefix + name, &NamedPicture::name) == 0)
        inspection->others.push_back({prefix + name, picture});
    }
  }
  const MaskedImage frontal =
      weighted(seamless_fill(completed.warped, completed.model()), dictionary->view().face_share());
  return warped(frontal, completed.warp.places_in_view({.offset = window.area.tl()}, window.area.size()));
}

Patch ClassicalStage::fill(const HoleEvidence& evidence, const FrameNotes& notes, const NotesInReach& reach,
                           Inspection* inspection, const Task& task) const {
  const HoleWindow& window = evidence.window;
  MaskedImage faces = MaskedImage::zeros(window.area.size());
  for (const FaceEvidence& face : evidence.faces) {
    const MaskedImage own = face_over_area(evidence, *face.face, notes, reach, inspection, task);
    faces = own + faded(faces, cv::Mat1f(1 - known_of(own)));
  }
  const Borrowing& borrowed = evidence.borrowed;
  const cv::Mat1f trust = borrowed.fusion.trust();
  const cv::Mat3f generated = over(faces, background(evidence, trust, known_of(faces), task));
  const cv::Mat1f share = window.enlarged(trust);
  const MaskedImage seen = fuse_in_detail(borrowed.references, borrowed.fusion, window);
  const cv::Mat3f guess = over(weighted(over(seen, generated), share), generated);
  const auto source_of = [](uchar hole, float borrowed_share) {
    return static_cast<uchar>(hole == 0                ? PixelSource::untouched
                              : borrowed_share >= 0.5F ? PixelSource::borrowed
                                                       : PixelSource::generated);
  };
  return {window.area, seamless_fill(evidence.frame->read(window.area, 1), guess),
          cv::Mat1f(window.hole / 255), map_pixels(source_of, window.hole, share)};
}

}  // namespace revisage
