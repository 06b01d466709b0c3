#include "core/classical/face_pictures.h"

#include <algorithm>
#include <numeric>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr int side = 256;

cv::Mat3b shown(const cv::Mat3f& colour) {
  cv::Mat3b picture;
  resized(colour, {side, side}).convertTo(picture, CV_8U, 255);
  return picture;
}

cv::Mat3b shown_with_holes(const MaskedImage& image) {
  return shown(over(image, cv::Mat3f(image.size(), cv::Vec3f(1, 0, 1))));
}

cv::Mat3b triangles_on(const MaskedFrame& frame, const KeyPoints& points) {
  const cv::Rect bounds = cv::boundingRect(points);
  const float scale = 1.4F * static_cast<float>(std::max(bounds.width, bounds.height)) / side;
  const Affine frame_from_picture = Affine::around((bounds.tl() + bounds.br()) / 2, scale, 0, {side, side});
  cv::Mat3b picture = shown_with_holes(view_of(frame, frame_from_picture, {side, side}));
  const auto place = [&](int index) { return cv::Point(frame_from_picture.inverse()(points.at(index))); };
  for (const cv::Vec3i& corners : FaceWarp::key_triangles()) {
    cv::polylines(picture, std::vector{place(corners[0]), place(corners[1]), place(corners[2])}, true,
                  {90, 200, 255}, 1, cv::LINE_AA);
  }
  for (int index = 0; index < std::ssize(points); ++index)
    cv::circle(picture, place(index), 2, {255, 230, 60}, cv::FILLED, cv::LINE_AA);
  return picture;
}

cv::Mat3b order_of(const PatchFill& fill) {
  cv::Mat1b rank;
  fill.order.convertTo(rank, CV_8U, 255.0 / std::max(fill.patch_count, 1));
  cv::Mat3b colours;
  cv::applyColorMap(rank, colours, cv::COLORMAP_TURBO);
  cv::cvtColor(colours, colours, cv::COLOR_BGR2RGB);
  cv::Mat3b picture;
  fill.picture.convertTo(picture, CV_8U, 128);
  colours.copyTo(picture, fill.order > 0);
  cv::resize(picture, picture, {side, side}, 0, 0, cv::INTER_NEAREST);
  return picture;
}

cv::Mat3b nearest_atoms(const Dictionary& dictionary, const std::vector<float>& closeness) {
  constexpr int across = 4;
  constexpr int tile = side / across;
  std::vector<int> ranking(closeness.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  std::ranges::stable_sort(ranking, std::greater(), [&](int atom) { return closeness[atom]; });
  cv::Mat3b sheet = cv::Mat3b::zeros(side, side);
  for (int rank = 0; rank < std::min(across * across, dictionary.count()); ++rank) {
    resized(dictionary.atom(ranking[rank]), {tile, tile})
        .copyTo(sheet(cv::Rect(rank % across * tile, rank / across * tile, tile, tile)));
  }
  return sheet;
}

}  // namespace

std::vector<std::pair<std::string, cv::Mat3b>> pictures_of(const CompletedFace& face,
                                                           const Dictionary& dictionary,
                                                           const MaskedFrame& frame,
                                                           const KeyPoints& points) {
  const cv::Mat3f error =
      map_pixels([](float value) { return cv::Vec3f::all(0.5F + 3 * value); }, face.error);
  return {{"triangles", triangles_on(frame, points)},
          {"warped", shown_with_holes(face.warped)},
          {"low-rank", shown_with_holes(weighted(face.lle.fill.picture, known_of(face.warped)))},
          {"error", shown(error)},
          {"fill-order", order_of(face.lle.fill)},
          {"nearest-atoms", nearest_atoms(dictionary, face.lle.closeness)},
          {"result", shown(seamless_fill(face.warped, face.model()))}};
}

}  // namespace revisage
