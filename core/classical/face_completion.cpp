#include "core/classical/face_completion.h"

namespace revisage {

FrontalView view_for(const Landmarks& face) {
  constexpr float centres_over_corners = 0.71F;
  const bool is_small = centres_over_corners * eye_distance(face) <= FrontalView::paper().eye_distance;
  return is_small ? FrontalView::paper() : FrontalView::large();
}

CompletedFace complete_face(const Dictionary& dictionary, const MaskedFrame& frame, const KeyPoints& points,
                            const OwnAtoms& own_atoms, const Task& task) {
  CompletedFace face{.warp = FaceWarp(points, dictionary.view())};
  const cv::Mat2f places = face.warp.places_in_picture();
  face.warped = view_at(frame, places, face.warp.step());
  face.error = warping_error(dictionary, face.warped);
  const MaskedImage low_rank =
      map_pixels([](const cv::Vec4f& pixel,
                    float error) { return with_weight(unweighted(pixel) - cv::Vec3f::all(error), pixel[3]); },
                 face.warped, face.error);

  std::vector<MaskedImage> atoms = own_atoms ? own_atoms(places) : std::vector<MaskedImage>();
  atoms.push_back(mirror_image(low_rank));
  face.lle =
      fill_frontal_face(dictionary, low_rank, cv::Mat1b(dictionary.view().face_share() > 0), atoms, {}, task);
  return face;
}

}  // namespace revisage
